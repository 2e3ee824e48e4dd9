// Lists what may depend on a guard's targets, from the cache or from the server itself.
import { chosenNamespaces, listUnlessAbsent, mapEach, Unavailable } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { LiveReads, Reader, Reads } from '@deckhands/kit';
import type { Guard, GuardContext, SeenObject } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import { dependentsIn, type Selection } from './dependents.ts';
import { isPartOf } from './helm/release.ts';
import { matching, mayRead, readsContent } from './match.ts';
import { mistakeInEntry } from './mistakes.ts';
import { listIn, listNarrowly } from './namespaces.ts';
import type { Dependents, Entry } from './observed.ts';
import { doubtAbout } from './seen.ts';
import { cachedUsers, liveUsers } from './users.ts';
import { viewOn } from './views.ts';

/** The most pairs of a target and a candidate that one run may have to judge. */
const MAX_PAIRS = 1_000_000;

/** The cache, for work that is long enough to starve the Lease. */
export type YieldingReads = Reads & Pick<GuardContext, 'giveWay'>;

/** A guard's candidates as of one moment, from which any target's dependents follow. */
export interface Candidates {
  /** What is wrong whatever the target. */
  readonly problems: readonly Problem[];
  /** Targets share the answer where it cannot differ. */
  dependentsOf(target: SeenObject): Promise<Dependents>;
}

/** Whose candidates to list. They come from the cache unless `live` is given. */
export interface Inquiry {
  readonly guard: Guard;
  readonly entries: readonly Entry[];
  readonly targets: readonly SeenObject[];
  readonly live?: LiveReads;
}

/** One entry's candidates. Those of a built-in relation need no judging, so come by target. */
interface Listing extends Selection {
  readonly usersOf?: ((target: SeenObject) => readonly SeenObject[]) | undefined;
}

/** Lists entries side by side. */
export async function listCandidates(reads: YieldingReads, inquiry: Inquiry): Promise<Candidates> {
  const { guard, entries, targets } = inquiry;
  // An object is never its own dependent, so an entry for the target's kind differs by target too.
  const differ = entries.some(
    (each) =>
      each.isBuiltIn || mayRead(each, 'target') || each.kind.kind === guard.spec.target.kind,
  );
  const listed = await Promise.all(entries.map((each) => listEntry(reads, each, inquiry)));
  const listings = differ ? withinMaxPairs(listed, targets.length) : listed;
  const answers = new Map<string, Promise<Dependents>>();
  // An expression that ran out of budget is not tried again for the next target.
  const tooCostly = new Map<Entry, Selection>();

  async function select(listing: Listing, target: SeenObject): Promise<Selection> {
    const { entry, objects, problem, usersOf } = listing;
    if (entry.onlyFor && entry.onlyFor !== target.metadata.name) return { entry, objects: [] };
    const failure = problem ? listing : tooCostly.get(entry);
    if (failure) return failure;
    if (usersOf) return { entry, objects: usersOf(target) };
    const others = objects.filter(
      (each) => each.metadata.uid !== target.metadata.uid && !isPartOf(each, target),
    );
    const answer = await matching(entry, others, target, () => reads.giveWay());
    if (!('reason' in answer)) return { entry, objects: answer };
    if (answer.reason === 'CostExceeded') tooCostly.set(entry, failed(entry, answer));
    return failed(entry, answer);
  }
  return {
    problems: listings.flatMap(({ problem }) => problem ?? []),
    dependentsOf: (target) =>
      ensure(answers, differ ? target.metadata.uid : '', async () => {
        await reads.giveWay();
        return dependentsIn(await mapEach(listings, (each) => select(each, target), 1));
      }),
  };
}

async function listEntry(reads: Reads, entry: Entry, inquiry: Inquiry): Promise<Listing> {
  const { guard, targets, live } = inquiry;
  const mistake = mistakeInEntry(entry);
  if (mistake) return failed(entry, mistake);
  const listing = await reads.attempt(async (): Promise<Listing> => {
    if (entry.namesTarget) {
      const users = live
        ? liveUsers(live, entry.kind, targets)
        : cachedUsers(reads, entry.kind, guard);
      return { entry, objects: [], usersOf: await users };
    }
    const reader = live ?? reads;
    const found = await listUnlessAbsent(reader, entry.kind, () => objectsOf(reader, entry, live));
    const doubt = doubtAbout(entry, found !== undefined);
    return doubt ? failed(entry, doubt) : { entry, objects: found ?? [] };
  });
  return listing instanceof Unavailable ? failed(entry, listing) : listing;
}

async function objectsOf(reader: Reader, entry: Entry, live?: LiveReads): Promise<SeenObject[]> {
  const { names, selector } = entry;
  const view = viewOn(entry.kind, readsContent(entry, 'object'), live !== undefined);
  const chosen = await chosenNamespaces(reader, entry);
  if (live) return listNarrowly(live, view, { namespace: chosen, names, selector });
  return listIn(reader, chosen, (namespace) => reader.list(view, { namespace, names, selector }));
}

function withinMaxPairs(listings: readonly Listing[], targets: number): Listing[] {
  let pairs = 0;
  return listings.map((listing) => {
    const count = listing.entry.isBuiltIn ? 0 : listing.objects.length;
    const message = `${targets} targets times ${count} candidates takes the guard past ${MAX_PAIRS} pairs. Narrow a selection`;
    if (pairs + targets * count > MAX_PAIRS) {
      return failed(listing.entry, { reason: 'TooManyPairs', message });
    }
    pairs += targets * count;
    return listing;
  });
}

function failed(entry: Entry, { reason, message }: Problem): Selection {
  const where = entry.isBuiltIn ? '' : `spec.dependents[${entry.name}]: `;
  // Otherwise the user would learn of a dozen kinds, one upgrade at a time.
  const preset = entry.kind.kind === 'PersistentVolume' ? 'classes' : 'users';
  const shortcut =
    entry.namesTarget && reason === 'Forbidden'
      ? `, or set rbac.presets.${preset}=true for all that can use the target`
      : '';
  return { entry, objects: [], problem: { reason, message: where + message + shortcut } };
}
