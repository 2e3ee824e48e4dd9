import { ownerReference, type Identity, type Manifest, type OwnerReference } from '@deckhands/kit';
import { isList, isRecord } from '@deckhands/kit/internal';
import { CONTROL_PLANE, NHC_CONTROLLER, NODE_NAME, PART_OF, TEMPLATE_NAME } from '../api/names.ts';
import type { Start } from '../decide/decision.ts';

/** A remediation object, as NHC shapes it. */
export function remediationObject(
  { address, template, node }: Start,
  owners: readonly Identity[],
): Manifest & { spec: unknown } {
  return {
    ...address,
    metadata: {
      ...address.metadata,
      labels: {
        [PART_OF]: NHC_CONTROLLER,
        ...(node.isControlPlane && { [CONTROL_PLANE]: '' }),
      },
      annotations: { [NODE_NAME]: node.metadata.name, [TEMPLATE_NAME]: template.metadata.name },
      ownerReferences: owners.map(asOwner),
    },
    spec: template.body?.spec ?? {},
  };
}

/** An owner reference, as NHC shapes it. */
export function asOwner(owner: Identity): OwnerReference {
  return { ...ownerReference(owner), controller: false };
}

/** A refusal without the values that it quotes from a spec, since a fence agent's can be passwords. */
export function withoutValues(message: string, spec: unknown): string {
  return textsIn(spec)
    .filter((text) => text.length >= 4)
    .flatMap((text) => [text, JSON.stringify(text).slice(1, -1)])
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, text) => rest.replaceAll(text, '***'), message);
}

function textsIn(value: unknown): string[] {
  if (isList(value) || isRecord(value)) return Object.values(value).flatMap(textsIn);
  return typeof value === 'string' ? [value] : [];
}
