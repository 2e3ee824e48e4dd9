// Which objects a source has, and which it lacks.
import { listed, scaled, type RelatedObject, type Resource } from '@deckhands/kit';
import { ensure, kindKey, kindText } from '@deckhands/kit/internal';
import { kindIn, type SourceSpec } from '../api/source.ts';
import { whyMisspelt } from '../observe/misspelt-kind.ts';
import { didYouMean } from '../observe/near-miss.ts';
import type { Evidence, Judged, Listed, Selected } from '../observe/observed.ts';
import { cleanedUpJobs, withCleanedUpJobs, type Completed } from './cleaned-up-jobs.ts';
import { relatedTo } from './related-objects.ts';

/** A source's objects, counted. */
export interface Census {
  readonly matches: readonly Judged[];
  /** How many more were Jobs that completed and have gone. */
  readonly cleanedUp: number;
  readonly shortage?: Shortage | undefined;
  readonly completed: Completed;
  readonly relatedObjects?: readonly RelatedObject[];
}

/** What is wrong with the number of objects, whatever their state. */
export interface Shortage {
  readonly message: string;
  /** Those of the source's names that are absent. */
  readonly names?: readonly string[];
  /** Nothing that could be installed would end it. */
  readonly isMistake?: boolean;
}

/** Counts what a source shows. `completed` is what the last count remembered. */
export function censusOf(
  source: SourceSpec,
  evidence: Extract<Evidence, { is: 'read' | 'listed' | 'not-installed' }>,
  completed: Completed,
): Census {
  if (evidence.is === 'read') return ofSelection(source, evidence, completed);
  if (evidence.is === 'listed') return ofList(source, evidence, completed);
  const mistake = whyMisspelt(kindIn(source), evidence.servedKinds);
  const message = mistake ? `${evidence.message}; ${mistake}` : evidence.message;
  const shortage =
    source.minCount === 0 && !mistake ? undefined : { message, isMistake: !!mistake };
  return { matches: [], cleanedUp: 0, shortage, completed };
}

function ofSelection(source: SourceSpec, evidence: Selected, stored: Completed): Census {
  const { resource, objects, nearMisses } = evidence;
  const { cleanedUp, completed } = cleanedUpJobs(source, objects, stored);
  const matches = objects.filter(({ verdict }) => !verdict.isExcluded);
  const matched = matches.length + cleanedUp.length;
  const { names = [], minCount } = source;
  const found = new Set([...objects.map(({ object }) => object.metadata.name), ...cleanedUp]);
  const absent = names.filter((name) => !found.has(name));
  const kind = kindText(kindIn(source));
  const meant = absent.flatMap((name) => nearMisses?.get(name) ?? []);
  const message = `found no ${kind} named ${listed(absent)}${didYouMean(listed(meant) || undefined)}`;
  const lacksNames = absent.length > 0 && matched < (minCount ?? Infinity);
  return {
    matches,
    cleanedUp: cleanedUp.length,
    shortage: lacksNames ? { message, names: absent } : tooFew(source, matched, kind),
    completed,
    relatedObjects: relatedTo(
      resource,
      matches.map(({ object }) => object.metadata),
    ),
  };
}

function ofList(source: SourceSpec, { objects, absence }: Listed, stored: Completed): Census {
  const { members, completed } = withCleanedUpJobs(source, objects, stored);
  const byKind = new Map<string, { resource: Resource; found: Judged[] }>();
  for (const member of members) {
    const { resource } = member;
    if (resource)
      ensure(byKind, kindKey(resource), () => ({ resource, found: [] })).found.push(member);
  }
  const isMissed = absence !== undefined && source.minCount !== 0;
  return {
    matches: members,
    cleanedUp: 0,
    shortage: isMissed ? { message: absence } : tooFew(source, members.length, 'objects'),
    completed,
    relatedObjects: [...byKind.values()].flatMap(({ resource, found }) =>
      relatedTo(
        resource,
        found.map(({ object }) => object.metadata),
      ),
    ),
  };
}

function tooFew(source: SourceSpec, matched: number, what: string): Shortage | undefined {
  const { minCount = 1, minAvailable } = source;
  const found = `found ${matched} ${what}, and needs`;
  if (matched < minCount) return { message: `${found} ${minCount}` };
  const needed = scaled(minAvailable, matched);
  return matched === 0 || matched >= needed
    ? undefined
    : { message: `${found} ${needed} available` };
}
