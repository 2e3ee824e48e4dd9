// Finds the objects that name a target, in the cache or on the server itself.
import { index, listAt, listUnlessAbsent, nameOf, textAt, view, WATCHED } from '@deckhands/kit';
import type { Kind, LiveReads, Query, Reader, Reads } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { Guard, SeenObject } from '../api/guard.ts';
import { listIn, listNarrowly } from './namespaces.ts';
import { namesUsedBy } from './references.ts';
import { metadataOf } from './views.ts';

type User = SeenObject & { readonly uses: readonly string[] };

/** Gives a target's users. It is absent if their kind is not installed. */
type Users = ((target: SeenObject) => readonly SeenObject[]) | undefined;

const ReferenceGrants = view(
  { group: 'gateway.networking.k8s.io', kind: 'ReferenceGrant' },
  (grant) => ({
    gatewaysIn: listAt(grant, ['spec', 'from'])
      .filter((from) => textAt(from, ['kind']) === 'Gateway')
      .flatMap((from) => textAt(from, ['namespace']) ?? []),
  }),
);

const withUses = (object: SeenObject): User => ({
  ...metadataOf(object),
  uses: namesUsedBy(object),
});
const usesOf = ({ uses }: User): readonly string[] => uses;

/** From an index, so that a guard is woken only by the users of its own targets. */
export async function cachedUsers(reads: Reads, kind: Kind, guard: Guard): Promise<Users> {
  const byUse = index(view(kind, withUses), usesOf);
  const home = homeOf(guard);
  let namespace: Query['namespace'];
  const lookup = (term: string): User[] => reads.lookup(byUse, term, { namespace });
  const isInstalled = await listUnlessAbsent(reads, kind, async () =>
    listIn(reads, await reachOf(reads, kind, home), (readable) => {
      namespace = readable;
      // Any term shows whether the kind can be read.
      return lookup('');
    }),
  );
  return isInstalled && ((target) => lookup(nameOf(target)));
}

/** From one consistent list, in the namespaces of the targets. */
export async function liveUsers(
  live: LiveReads,
  kind: Kind,
  targets: readonly SeenObject[],
): Promise<Users> {
  const homes = [...new Set(targets.flatMap(({ metadata }) => metadata.namespace ?? []))];
  const users = await listUnlessAbsent(live, kind, async () => {
    const namespace = await reachOf(live, kind, homes.length > 0 ? homes : undefined);
    return listNarrowly(live, view(kind, withUses), { namespace });
  });
  const byUse = new Map<string, User[]>();
  for (const user of users ?? [])
    for (const use of user.uses) ensure(byUse, use, () => []).push(user);
  return users && ((target) => byUse.get(nameOf(target)) ?? []);
}

/** Anything in the cluster can name a cluster-scoped target. */
function homeOf({ spec: { target } }: Guard): Query['namespace'] {
  if (target.kind.endsWith('Class')) return undefined;
  return target.namespace ? [target.namespace] : WATCHED;
}

/** Only a Gateway can name an object in another namespace, and only if a grant there lets it. */
async function reachOf(
  reader: Reader,
  kind: Kind,
  home: Query['namespace'],
): Promise<Query['namespace']> {
  const homes = home === WATCHED ? reader.namespaces : home;
  if (kind.kind !== 'Gateway' || !homes) return home;
  const grants = await listUnlessAbsent(reader, ReferenceGrants.kind, () =>
    listIn(reader, homes, (namespace) => reader.list(ReferenceGrants, { namespace })),
  );
  return [...new Set([homes, (grants ?? []).flatMap(({ gatewaysIn }) => gatewaysIn)].flat())];
}
