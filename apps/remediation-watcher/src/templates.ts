// What makes a template usable, and the remediation object that is made from it.
import { createHash } from 'node:crypto';
import {
  isList,
  isRecord,
  kindOf,
  kindText,
  nameOf,
  ownerReference,
  type Identity,
  type Manifest,
} from '@deckhands/kit';
import { CONTROL_PLANE, NODE_NAME, TEMPLATE_NAME } from './names.ts';
import { remediationKind, type SeenNode, type Template } from './views.ts';

/** Where a remediation object is, or will be. */
export interface Address {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { name: string; namespace: string | undefined; generateName?: string };
}

/** Why one of a check's templates cannot be used, if it cannot. */
export function flawIn(template: Template, all: readonly Template[]): string | undefined {
  const isKindShared = all.some(
    (other) => other !== template && kindText(kindOf(other)) === kindText(kindOf(template)),
  );
  const flawed = (flaw: string): string => `${nameOf(template)} ${flaw}`;
  if (!template.body) return flawed('has no object at spec.template');
  if (
    template.kind === 'Metal3RemediationTemplate' &&
    template.metadata.namespace !== 'openshift-machine-api'
  ) {
    return flawed('must be in the namespace openshift-machine-api');
  }
  if (isKindShared && !template.generatesNames) {
    return flawed('shares its kind with another step, but does not support multiple templates');
  }
  return undefined;
}

/**
 * The address of a node's object for a template. A generated name is worked out here and not by the
 * server, so that a create which is repeated, even by another replica, cannot make a second object.
 */
export function addressFor(template: Template, check: string, node: string): Address {
  const { apiVersion, metadata } = template;
  const { kind } = remediationKind(template);
  const { namespace } = metadata;
  if (!template.generatesNames) return { apiVersion, kind, metadata: { name: node, namespace } };
  const digest = createHash('sha256').update(`${check}/${metadata.name}/${node}`).digest();
  const suffix = digest.readUInt32BE().toString(36).padStart(5, '0').slice(-5);
  const generateName = `${node}-`;
  const name = generateName.slice(0, 58) + suffix;
  return { apiVersion, kind, metadata: { name, namespace, generateName } };
}

/** A remediation object, as NHC shapes it. */
export function remediationObject(
  address: Address,
  template: Template,
  node: SeenNode,
  owners: readonly Identity[],
): Manifest & { spec: unknown } {
  return {
    ...address,
    metadata: {
      ...address.metadata,
      labels: {
        'app.kubernetes.io/part-of': 'node-healthcheck-controller',
        ...(node.isControlPlane && { [CONTROL_PLANE]: '' }),
      },
      annotations: { [NODE_NAME]: node.metadata.name, [TEMPLATE_NAME]: template.metadata.name },
      ownerReferences: owners.map((owner) => ({ ...ownerReference(owner), controller: false })),
    },
    spec: template.body?.spec ?? {},
  };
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
