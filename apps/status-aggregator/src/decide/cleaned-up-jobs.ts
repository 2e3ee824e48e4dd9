// A Job that has done its work may be deleted, and is not missed. Only the stored status knows it.
import { kindOf } from '@deckhands/kit';
import { compareText, kindText } from '@deckhands/kit/internal';
import type { SourceStatus } from '../api/kinds.ts';
import { kindIn, type SourceSpec } from '../api/source.ts';
import { isAbsent } from '../observe/members.ts';
import type { Judged, Member } from '../observe/observed.ts';

const MAX_REMEMBERED = 100;

/** The Jobs that a source has seen complete. */
export type Completed = SourceStatus['completed'];

/** The names of the completed Jobs that have gone, and what to store for the next run. */
export function cleanedUpJobs(
  source: SourceSpec,
  objects: readonly Judged[],
  stored: Completed,
): { cleanedUp: string[]; completed: Completed } {
  const { names, namespaces, namespaceSelector, selector, filter, rules, maxAge } = source;
  if (kindText(kindIn(source)) !== 'Job.batch' || rules || maxAge) {
    return { cleanedUp: [], completed: undefined };
  }
  const selection = JSON.stringify({ namespaces, namespaceSelector, selector, filter });
  const present = new Set(objects.map(keyOf));
  const matches = objects.filter(({ verdict }) => !verdict.isExcluded);
  const done = matches.filter(hasCompleted).map(keyOf);
  // Where names do not matter, a Job that is here takes the place of those that went before it.
  const isWanted = (key: string): boolean => names?.includes(nameIn(key)) ?? matches.length === 0;
  const remembered = stored?.selection === selection ? stored.jobs : [];
  const gone = remembered.filter((key) => !present.has(key) && isWanted(key));
  const jobs = [...done, ...gone].toSorted(compareText).slice(0, MAX_REMEMBERED);
  return {
    cleanedUp: gone.map(nameIn),
    completed: jobs.length > 0 ? { selection, jobs } : undefined,
  };
}

/**
 * A release's members, in which a Job that has gone is well if it was seen complete, or if it was
 * meant to go and was not seen to fail.
 */
export function withCleanedUpJobs(
  { release }: SourceSpec,
  members: readonly Member[],
  stored: Completed,
): { members: Member[]; completed: Completed } {
  const selection = JSON.stringify({ ...release, ignore: undefined });
  const before = stored?.selection === selection ? stored : undefined;
  const listed = members.filter(({ object }) => kindText(kindOf(object)) === 'Job.batch');
  const seen = (test: (job: Judged) => boolean, remembered: string[] = []): string[] =>
    listed
      .filter((job) => (job.resource ? test(job) : remembered.includes(keyOf(job))))
      .map(keyOf)
      .toSorted(compareText)
      .slice(0, MAX_REMEMBERED);
  const jobs = seen(hasCompleted, before?.jobs);
  const failed = seen(hasFailed, before?.failed);
  const isExcused = (job: Member): boolean =>
    jobs.includes(keyOf(job)) || (job.mayBeCleanedUp === true && !failed.includes(keyOf(job)));
  const cleanedUp = new Set(listed.filter((job) => isAbsent(job) && isExcused(job)));
  return {
    members: members.map((each) =>
      cleanedUp.has(each) ? { ...each, verdict: { faults: [] } } : each,
    ),
    completed:
      jobs.length + failed.length > 0
        ? { selection, jobs, ...(failed.length > 0 && { failed }) }
        : undefined,
  };
}

function hasFailed({ verdict }: Judged): boolean {
  return verdict.faults.some(({ type }) => type === 'Available');
}

/** The TTL controller deletes in the foreground, so a Job is last seen terminating. */
function hasCompleted({ verdict }: Judged): boolean {
  return verdict.faults.every(({ reason }) => reason === 'Terminating');
}

function keyOf({ object: { metadata } }: Judged): string {
  return `${metadata.namespace}/${metadata.name}`;
}

function nameIn(key: string): string {
  return key.slice(key.indexOf('/') + 1);
}
