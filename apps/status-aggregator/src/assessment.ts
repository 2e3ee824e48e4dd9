// From what the sources show to an aggregate's whole status.
import {
  aggregate,
  compareText,
  jsonEqual,
  listed,
  parseDuration,
  type AggregatedCondition,
  type Finding,
  type RelatedObject,
} from '@deckhands/kit';
import type { Aggregate, SourceStatus } from './api.ts';
import { sourceHealth, type Evidence, type SourceHealth } from './source-health.ts';
import type { SourceSpec } from './source-schema.ts';
import { storedProblems } from './status-size.ts';

/** A source, and what came of looking at it. */
export interface Observation {
  readonly source: SourceSpec;
  readonly evidence: Evidence;
}

/** What an aggregate's status should be. */
export interface Assessment {
  readonly conditions: readonly AggregatedCondition[];
  readonly sources: SourceStatus[];
  readonly versions: Aggregate['spec']['versions'];
  readonly relatedObjects: RelatedObject[];
  /** The times at which this will change even if no object does. */
  readonly deadlines: readonly number[];
  /** Why some sources have yet to answer. They count as Unknown. */
  readonly awaited: readonly ('not-synced' | 'unfinished')[];
}

/** Assesses an aggregate. Its stored status is the only memory, so a restart changes nothing. */
export function assess(
  { spec, status }: Pick<Aggregate, 'spec' | 'status'>,
  observations: readonly Observation[],
  now: Date,
): Assessment {
  const inertia = {
    degradedMs: parseDuration(spec.inertia.degraded),
    availableMs: parseDuration(spec.inertia.available),
    recoveryMs: parseDuration(spec.inertia.recovery),
  };
  const clock = { now: now.getTime(), degradedMs: inertia.degradedMs };
  const handlers = observations.map(({ source, evidence }) => ({
    source,
    ...sourceHealth(source, evidence, clock),
  }));
  const findings = new Map(status?.sources?.map(({ name, problems = [] }) => [name, problems]));
  const disabled = spec.sources.filter((source) => source.disabled).map(({ name }) => name);
  const whenDisabled = {
    reason: 'OperatorDisabledByAdmin',
    message: `Not checking ${listed(disabled.toSorted(compareText))}`,
  };
  const result = aggregate(handlers, {
    now,
    inertia,
    previous: { conditions: status?.conditions, findings },
    happy: disabled.length > 0 ? { Available: whenDisabled } : {},
  });

  const total = [...result.findings.values()].flat().length;
  const isReady = result.conditions.some((each) => each.type === 'Ready' && each.status === 'True');
  const isUpgrading = !isReady && status?.versions && !jsonEqual(status.versions, spec.versions);
  return {
    conditions: result.conditions.map((each) => (isUpgrading ? whileUpgrading(each) : each)),
    sources: handlers.map((each) =>
      sourceStatus(each, storedProblems(each.source, result.findings.get(each.name) ?? [], total)),
    ),
    versions: isReady ? spec.versions : status?.versions,
    relatedObjects: result.relatedObjects,
    awaited: observations
      .map(({ evidence }) => evidence.is)
      .filter((is) => is === 'not-synced' || is === 'unfinished'),
    deadlines: [result.recheckAt, ...handlers.map(({ staleAt }) => staleAt)].filter(
      (time) => time !== undefined,
    ),
  };
}

function whileUpgrading(condition: AggregatedCondition): AggregatedCondition {
  if (condition.type !== 'Progressing' || condition.status === 'True') return condition;
  const message = 'The new versions will be reported once every source is well';
  return { ...condition, status: 'True', reason: 'VersionChanged', message };
}

function sourceStatus(
  { name, matched, available }: SourceHealth,
  problems: Finding[],
): SourceStatus {
  const [badSince] = problems
    .filter(({ clearedAt }) => clearedAt === undefined)
    .map(({ since }) => since)
    .toSorted(compareText);
  return { name, matched, available, badSince, ...(problems.length > 0 && { problems }) };
}
