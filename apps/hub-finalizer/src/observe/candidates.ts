// Lists what may depend on a guard's targets, from the cache or from the server itself.
import { chosenNamespaces, kindOf, listUnlessAbsent, mapEach, Unavailable } from '@deckhands/kit';
import { ensure, kindText } from '@deckhands/kit/internal';
import type { LiveReads, Problem, Reader, Reads } from '@deckhands/kit';
import type { Entry, Guard, GuardContext, SeenObject } from '../api.ts';
import { dependentsIn, type Selection } from './dependents.ts';
import { matching, mayRead, readsContent } from './match.ts';
import { mistakeInEntry } from './mistakes.ts';
import type { Dependents } from './observed.ts';
import { viewOn } from './views.ts';

/** The most pairs of a target and a candidate that one run may have to judge. */
const MAX_PAIRS = 1_000_000;
/** Beyond so many namespaces, one list of the cluster is quicker than a request for each. */
const MAX_LISTED_NAMESPACES = 50;

/** The cache, for work that is long enough to starve the Lease. */
export type YieldingReads = Reads & Pick<GuardContext, 'giveWay'>;

/** A guard's candidates as of one moment, from which any target's dependents follow. */
export interface Candidates {
  /** What is wrong whatever the target. An absent kind holds nothing, but may be a misspelling. */
  readonly problems: readonly Problem[];
  /** Targets share the answer where it cannot differ. */
  dependentsOf(target: SeenObject): Promise<Dependents>;
}

/** Lists entries side by side, for a number of targets, from the cache unless `live` is given. */
export async function listCandidates(
  reads: YieldingReads,
  { spec }: Guard,
  targets: number,
  { entries = spec.dependents, live }: { entries?: readonly Entry[]; live?: LiveReads } = {},
): Promise<Candidates> {
  // An object is never its own dependent, so an entry for the target's kind differs by target too.
  const differ = entries.some((each) => mayRead(each, 'target') || each.kind === spec.target.kind);
  const listed = await Promise.all(entries.map((each) => listEntry(live ?? reads, each, !!live)));
  const listings = differ ? withinMaxPairs(listed, targets) : listed;
  const answers = new Map<string, Promise<Dependents>>();
  // An expression that ran out of budget is not tried again for the next target.
  const tooCostly = new Map<Entry, Selection>();

  async function select(listing: Selection, target: SeenObject): Promise<Selection> {
    const { entry, objects, problem } = listing;
    const failure = problem ? listing : tooCostly.get(entry);
    if (failure) return failure;
    const others = objects.filter((each) => each.metadata.uid !== target.metadata.uid);
    const answer = await matching(entry, others, target, () => reads.giveWay());
    if (!('reason' in answer)) return { entry, objects: answer };
    if (answer.reason === 'CostExceeded') tooCostly.set(entry, failed(entry, answer));
    return failed(entry, answer);
  }
  return {
    problems: listings.flatMap(({ problem, absence }) => problem ?? absence ?? []),
    dependentsOf: (target) =>
      ensure(answers, differ ? target.metadata.uid : '', async () => {
        await reads.giveWay();
        return dependentsIn(await mapEach(listings, (each) => select(each, target), 1));
      }),
  };
}

async function listEntry(reader: Reader, entry: Entry, isLive: boolean): Promise<Selection> {
  const mistake = mistakeInEntry(entry);
  if (mistake) return failed(entry, mistake);
  const found = await reader.attempt(() =>
    listUnlessAbsent(reader, kindOf(entry), () => objectsOf(reader, entry, isLive)),
  );
  if (found instanceof Unavailable) return failed(entry, found);
  if (found) return { entry, objects: found };
  const message = `${kindText(kindOf(entry))} is not installed, so counts as gone`;
  return { entry, objects: [], absence: inEntry(entry, { reason: 'NotInstalled', message }) };
}

async function objectsOf(reader: Reader, entry: Entry, isLive: boolean): Promise<SeenObject[]> {
  const { names, selector } = entry;
  const view = viewOn(entry, readsContent(entry, 'object'), isLive);
  const namespace = await chosenNamespaces(reader, entry);
  const isWide = isLive && !reader.namespaces && (namespace?.length ?? 0) > MAX_LISTED_NAMESPACES;
  if (!isWide) return reader.list(view, { namespace, names, selector });
  const chosen = new Set<string | undefined>(namespace);
  const everywhere = await reader.list(view, { names, selector });
  return everywhere.filter(({ metadata }) => chosen.has(metadata.namespace));
}

function withinMaxPairs(listings: readonly Selection[], targets: number): Selection[] {
  let pairs = 0;
  return listings.map((listing) => {
    const count = listing.objects.length;
    const message = `${targets} targets times ${count} candidates takes the guard past ${MAX_PAIRS} pairs. Narrow a selection`;
    if (pairs + targets * count > MAX_PAIRS) {
      return failed(listing.entry, { reason: 'TooManyPairs', message });
    }
    pairs += targets * count;
    return listing;
  });
}

function failed(entry: Entry, problem: Problem): Selection {
  return { entry, objects: [], problem: inEntry(entry, problem) };
}

function inEntry({ name }: Entry, { reason, message }: Problem): Problem {
  return { reason, message: `spec.dependents[${name}]: ${message}` };
}
