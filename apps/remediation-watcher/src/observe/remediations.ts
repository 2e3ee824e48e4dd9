// Finds the remediation objects of every check, whose kinds are known only from the checks' specs.
import {
  index,
  isNotInstalled,
  Unavailable,
  view,
  type Awaitable,
  type Kind,
  type Reader,
  type Reads,
  type View,
} from '@deckhands/kit';
import { kindKey } from '@deckhands/kit/internal';
import { ORPHANS, termsFor, type Focus } from './focus.ts';
import type { Policy } from './policy.ts';
import { Checks, Nodes, remediationFields, remediationKind, type Remediation } from './views.ts';

/** The objects in focus, of every kind that any check makes, whoever owns them. */
export interface Remediations {
  readonly remediations: readonly Remediation[];
  readonly kindsInUse: readonly Kind[];
  /** Why a safety check cannot be answered. */
  readonly unanswered: string | undefined;
  /** Why another check's objects cannot be read, which matters only for the control plane. */
  readonly unreadableKind: string | undefined;
}

/** Lists them through `from`, or looks them up in the cache. Throws `Unavailable` if the check's own cannot be read. */
export async function readRemediations(
  reads: Reads,
  { steps, isPreview }: Policy,
  usedBefore: readonly Kind[],
  { from = reads, focus }: { from?: Reader; focus?: Focus },
): Promise<Remediations> {
  const checks = await from.attempt(async () => from.list(Checks));
  if (checks instanceof Unavailable && !(isPreview && isNotInstalled(checks))) throw checks;
  const own = steps.map(({ template }) => remediationKind(template));
  const named = (checks instanceof Unavailable ? [] : checks).flatMap(({ templates }) =>
    templates.map(remediationKind),
  );
  const kinds = new Map(
    [...(isPreview ? own : []), ...named, ...usedBefore].map((kind) => [kindKey(kind), kind]),
  );
  const lists = [...kinds].map(async ([key, kind]) => {
    // A kind that no check names is read whole, since only that shows when it can be forgotten.
    const terms = isAmong(named, key) ? focus : undefined;
    const read = (Objects: View<Remediation>): Awaitable<Remediation[]> =>
      terms?.flatMap((term) => reads.lookup(index(Objects, termsOf), term)) ?? from.list(Objects);
    return { key, kind, isWhole: !terms, objects: await readKind(from, kind, read) };
  });

  // By uid, since two checks may name one kind in different versions.
  const found = new Map<string, Remediation>();
  const kindsInUse: Kind[] = [];
  let unreadableKind: string | undefined;
  let unanswered: string | undefined;
  for (const { key, kind, isWhole, objects } of await Promise.all(lists)) {
    const [isOwn, wasUsed] = [isAmong(own, key), isAmong(usedBefore, key)];
    if (!(objects instanceof Unavailable)) {
      if (objects.length > 0 || (wasUsed && !isWhole)) kindsInUse.push(kind);
      for (const object of objects) found.set(object.metadata.uid, withRole(reads, object));
    } else if (isNotInstalled(objects)) {
      // The kind may be back before its watch is, and what is created meanwhile would be unseen.
      if (isOwn && !isPreview) unanswered = objects.message;
    } else if (isOwn) throw objects;
    else {
      unreadableKind = objects.message;
      if (wasUsed) kindsInUse.push(kind);
    }
  }
  return { remediations: [...found.values()], kindsInUse, unanswered, unreadableKind };
}

/** One check's wrong version must not blind the others, so its kind is then read in any. */
async function readKind(
  from: Reader,
  kind: Kind,
  read: (Objects: View<Remediation>) => Awaitable<Remediation[]>,
): Promise<Remediation[] | Unavailable> {
  const objects = await from.attempt(async () => read(view(kind, remediationFields)));
  const isWrongVersion = objects instanceof Unavailable && objects.reason === 'VersionNotServed';
  return isWrongVersion && kind.version
    ? readKind(from, { ...kind, version: undefined }, read)
    : objects;
}

function isAmong(kinds: readonly Kind[], key: string): boolean {
  return kinds.some((kind) => kindKey(kind) === key);
}

function termsOf({ check, node, isOrphan }: Remediation): string[] {
  return [...termsFor(check, [node]), ...(isOrphan ? [ORPHANS] : [])];
}

/** An object can lack the control plane's label: somebody else made it, or its node was promoted. */
function withRole(reads: Reads, object: Remediation): Remediation {
  if (object.isControlPlane || !(object.check || object.isAtWork)) return object;
  const isControlPlane = reads.get(Nodes, object.node)?.isControlPlane;
  return isControlPlane ? { ...object, isControlPlane } : object;
}
