// How a guard explains itself: status, Events, metrics, and the notes of `plan`.
import { nameOf, sampledGauge, type EventReport } from '@deckhands/kit';
import {
  CONDITIONS,
  MAX_LISTED_TARGETS,
  type DeletionGuard,
  type GuardContext,
  type Problem,
} from './api.ts';
import { findCycle } from './cycles.ts';
import { deadlineOf } from './decision.ts';
import { Pacer } from './pacer.ts';
import {
  blockerName,
  blockersOf,
  describeWait,
  shortened,
  stallOf,
  summarize,
  type Summary,
} from './summary.ts';
import { awaitsDeletion } from './survey.ts';
import type { Standing } from './tend.ts';

const blockedSeconds = sampledGauge({
  name: 'deckhands_deletion_blocked_seconds',
  help: 'How long a deleted target has been held.',
  labels: ['guard', 'target'],
});
const remainingDependents = sampledGauge({
  name: 'deckhands_deletion_remaining_dependents',
  help: 'How many dependents a deleted target is known to wait for.',
  labels: ['guard', 'target'],
});
const blockerSeconds = sampledGauge({
  name: 'deckhands_deletion_blocker_seconds',
  help: 'How long a blocker has been terminating, or else how long its target has.',
  labels: ['guard', 'target', 'blocker', 'finalizers'],
});

const statusPacer = (): Pacer<Summary> => new Pacer(1000);
const eventPacer = (): Pacer<EventReport[]> => new Pacer(10_000);

/** Reports a pass. `problems` are those of the guard as a whole. */
export async function report(
  ctx: GuardContext,
  guard: DeletionGuard,
  standings: readonly Standing[],
  problems: readonly Problem[],
): Promise<void> {
  const stalls: Problem[] = [];
  const events: EventReport[] = [];
  const draining = standings.filter(({ phase }) => phase === 'Draining');
  for (const [position, standing] of draining.entries()) {
    const { object: about, survey } = standing;
    const isListed = position < MAX_LISTED_TARGETS;
    const cycle = isListed && survey ? await findCycle(ctx, about, survey) : undefined;
    const stall = cycle ?? stallOf(guard, standing, ctx.now);
    if (stall) {
      stalls.push(stall);
      events.push({ ...stall, about, type: 'Warning' });
    }
    if (survey?.remaining.length && !standing.hasDeleted) {
      events.push({ about, reason: 'Blocked', message: describeWait(standing) });
    }
    const deadline = deadlineOf(guard, about);
    if (deadline > ctx.now.getTime()) ctx.requeueAt(deadline);
    measure(ctx, guard, standing, isListed);
  }
  for (const { object: about, phase, problem } of standings) {
    if (problem && phase !== 'Draining') events.push({ ...problem, about, type: 'Warning' });
  }

  const subjects = events.map(({ about, reason }) => [about?.metadata.uid, reason]);
  for (const event of paced(ctx, eventPacer, subjects, events)) {
    const message = `The guard ${guard.metadata.name}: ${event.message}`;
    ctx.event({ ...event, message, standing: true });
  }
  writeStatus(ctx, guard, summarize(guard, standings, problems, stalls));
  if (ctx.planning) for (const standing of standings) explain(ctx, standing);
}

function writeStatus(ctx: GuardContext, guard: DeletionGuard, latest: Summary): void {
  const gist = [
    guard.metadata.generation,
    CONDITIONS.map((type) => latest[type].reason),
    latest.targets.map(({ uid, phase }) => [uid, phase]),
  ];
  const summary = paced(ctx, statusPacer, gist, latest);
  // The list's absence records that the guard has never marked anything.
  const targets = guard.status?.targets && summary.targets;
  guard.status = { ...guard.status, held: summary.held, targets };
  for (const type of CONDITIONS) {
    const { status, reason, message } = summary[type];
    ctx.conditions.set(type, status, reason, message);
  }
}

function paced<T>(ctx: GuardContext, pacer: () => Pacer<T>, gist: unknown, latest: T): T {
  const { value, dueAt } = ctx.memory(pacer).show(JSON.stringify(gist), latest, Date.now());
  if (dueAt) ctx.requeueAt(dueAt);
  return value;
}

function measure(
  ctx: GuardContext,
  guard: DeletionGuard,
  standing: Standing,
  withBlockers: boolean,
): void {
  const { object, survey } = standing;
  const labels = { guard: guard.metadata.name, target: shortened(nameOf(object)) };
  const secondsSince = (time = object.metadata.deletionTimestamp ?? ''): (() => number) => {
    // A Pod's deletionTimestamp is the end of its grace period, so can lie ahead.
    return () => Math.max(Date.now() - Date.parse(time), 0) / 1000;
  };
  ctx.report(blockedSeconds, labels, secondsSince());
  ctx.report(remainingDependents, labels, survey?.remaining.length ?? 0);
  for (const each of withBlockers ? blockersOf(standing) : []) {
    const named = { blocker: blockerName(each), finalizers: each.finalizers?.join(',') ?? '' };
    ctx.report(blockerSeconds, { ...labels, ...named }, secondsSince(each.deletionTimestamp));
  }
}

function explain(ctx: GuardContext, { object, phase, survey }: Standing): void {
  if (!phase || !survey) return;
  const count = survey.problem ? 'unknown' : survey.remaining.length;
  ctx.explain(`${nameOf(object)}: ${phase}, dependents: ${count}`);
  if (phase !== 'Draining' && phase !== 'Guarded') return;
  const when = phase === 'Draining' ? 'Will delete' : 'Once it is deleted, would delete';
  for (const { object: doomed, rule } of survey.remaining.filter(awaitsDeletion)) {
    ctx.explain(`  ${when} ${nameOf(doomed)} in wave ${rule.wave}`);
  }
}
