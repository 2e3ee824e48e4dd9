// Finds the remediation objects of every check, whose kinds are known only from the checks' specs.
import {
  isNotInstalled,
  Unavailable,
  view,
  type Kind,
  type Reader,
  type Reads,
} from '@deckhands/kit';
import { kindKey } from '@deckhands/kit/internal';
import type { Policy } from './policy.ts';
import { Checks, Nodes, remediationFields, remediationKind, type Remediation } from './views.ts';

/** The objects of every kind that any check makes, whoever owns them. */
export interface Remediations {
  readonly remediations: readonly Remediation[];
  readonly kindsInUse: readonly Kind[];
  /** Why a safety check cannot be answered. */
  readonly unanswered: string | undefined;
  /** Why another check's objects cannot be read, which matters only for the control plane. */
  readonly unreadableKind: string | undefined;
}

/** Lists them through `from`. Throws `Unavailable` if the check's own cannot be read. */
export async function readRemediations(
  reads: Reads,
  { steps }: Policy,
  usedBefore: readonly Kind[],
  from: Reader = reads,
): Promise<Remediations> {
  const ownKinds = steps.map(({ template }) => kindKey(remediationKind(template)));
  const named = (await from.list(Checks)).flatMap(({ templates }) =>
    templates.map(remediationKind),
  );
  const kinds = new Map([...named, ...usedBefore].map((kind) => [kindKey(kind), kind]));
  const lists = [...kinds].map(
    async ([key, kind]) => [key, kind, await listKind(from, kind)] as const,
  );

  // By uid, since two checks may name one kind in different versions.
  const found = new Map<string, Remediation>();
  const kindsInUse: Kind[] = [];
  let unreadableKind: string | undefined;
  let unanswered: string | undefined;
  for (const [key, kind, objects] of await Promise.all(lists)) {
    const isOwn = ownKinds.includes(key);
    if (!(objects instanceof Unavailable)) {
      if (objects.length > 0) kindsInUse.push(kind);
      for (const object of objects) found.set(object.metadata.uid, withRole(reads, object));
    } else if (isNotInstalled(objects)) {
      // The kind may be back before its watch is, and what is created meanwhile would be unseen.
      if (isOwn) unanswered = objects.message;
    } else if (isOwn) throw objects;
    else {
      unreadableKind = objects.message;
      kindsInUse.push(...usedBefore.filter((used) => kindKey(used) === key));
    }
  }
  return { remediations: [...found.values()], kindsInUse, unanswered, unreadableKind };
}

/** One check's wrong version must not blind the others, so its kind is then read in any. */
async function listKind(from: Reader, kind: Kind): Promise<Remediation[] | Unavailable> {
  const objects = await from.attempt(async () => from.list(view(kind, remediationFields)));
  const isWrongVersion = objects instanceof Unavailable && objects.reason === 'VersionNotServed';
  return isWrongVersion && kind.version ? listKind(from, { ...kind, version: undefined }) : objects;
}

/** An object can lack the control plane's label: somebody else made it, or its node was promoted. */
function withRole(reads: Reads, object: Remediation): Remediation {
  if (object.isControlPlane || !(object.check || object.isAtWork)) return object;
  const isControlPlane = reads.get(Nodes, object.node)?.isControlPlane;
  return isControlPlane ? { ...object, isControlPlane } : object;
}
