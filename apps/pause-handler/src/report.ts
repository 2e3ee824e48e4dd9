// Tells users what a run found: status, Events and the metric.
import {
  compareText,
  isTerminating,
  keyText,
  kindOf,
  nameOf,
  sampledGauge,
  type Context,
} from '@deckhands/kit';
import type { Situation } from './intent.ts';
import { touchedKinds } from './kinds.ts';
import { holdsOf } from './record.ts';
import { isUnknown, type Source } from './sources.ts';
import { deletionWarning, standingOf, type Outcome } from './standing.ts';
import { capped, isWait, pausedVerdict, ranked, readyVerdict, type Problem } from './status.ts';
import type { Survey } from './survey.ts';

/** Everything that one run found. */
export interface Findings extends Survey, Situation {
  readonly outcomes: readonly Outcome[];
  readonly warnings: readonly Problem[];
}

const pauseDuration = sampledGauge({
  name: 'deckhands_pause_duration_seconds',
  help: 'How long a pause has lasted, for each policy and cause.',
  labels: ['kind', 'namespace', 'name', 'cause'],
});

// Acknowledgements come one by one, and each would otherwise be a write to the status.
const BATCH_MS = 200;

/** Reports on a policy's draft. */
export function report(ctx: Context<'Paused' | 'Ready'>, findings: Findings): void {
  const { policy, id, sources, causes, starts, outcomes, warnings } = findings;
  const standings = outcomes.map((outcome) => standingOf(outcome, id));
  const problems = ranked([
    ...sources.filter(isUnknown).map(sourceProblem),
    ...selectionProblems(findings),
    ...standings.flatMap(({ problem }) => problem ?? []),
    ...warnings,
  ]);
  const holds = outcomes.flatMap(({ object }) => holdsOf(object, id));
  const lasting = new Set([...causes.keys(), ...holds.map(({ cause }) => cause)]);
  const pauses = [...starts].filter(([cause]) => lasting.has(cause));
  const held = standings.filter(({ counted }) => counted === 'held').length;

  policy.status = {
    ...policy.status,
    // The kit would set it only at the end, in a second request after an all-clear.
    observedGeneration: policy.metadata.generation ?? 0,
    targets: outcomes.filter(
      ({ object, decision }) => decision.target.choosers.size + holdsOf(object, id).length > 0,
    ).length,
    held,
    delegated: standings.filter(({ counted }) => counted === 'delegated').length,
    pausedSources: sources.filter(({ state }) => state === 'Paused').length,
    pausedSince: pauses.map(([, since]) => since).toSorted(compareText)[0],
    problemCount: problems.length,
    problems: problems.length > 0 ? capped(problems) : undefined,
  };
  const paused = pausedVerdict(problems, [...causes.values()], held);
  const ready = readyVerdict(problems);
  ctx.conditions.set('Paused', paused.status, paused.reason, paused.message);
  ctx.conditions.set('Ready', ready.status, ready.reason, ready.message);

  for (const why of causes.values()) ctx.explain(why);
  for (const { object, reason, message } of capped(problems)) {
    if (isWait(reason)) ctx.explain(`${object}: ${message}`);
    else if (reason !== 'Terminating') {
      ctx.event({ type: 'Warning', reason, message: `${object}: ${message}`, standing: true });
    }
  }
  if (problems.some(({ reason }) => reason === 'Waiting')) ctx.rest(BATCH_MS);
  warnOfDeletions(ctx, outcomes, id);

  const { name, namespace = '' } = policy.metadata;
  for (const [cause, since] of pauses) {
    const labels = { kind: policy.kind, namespace, name, cause };
    ctx.report(pauseDuration, labels, () => (Date.now() - Date.parse(since)) / 1000);
  }
}

function sourceProblem(source: Source): Problem {
  const object = `${source.kind.kind} ${keyText(source)}`;
  const message = `${source.why}, so nothing is released`;
  return { object, reason: `Source${source.state}`, message, effect: 'doubt' };
}

function selectionProblems({ policy, kinds, missing }: Findings): Problem[] {
  const touched = touchedKinds(policy);
  return [
    ...kinds
      .filter(({ name }) => !isTerminating(policy) || touched.includes(name))
      .flatMap(({ problem }) => problem ?? []),
    ...missing.map((object) => ({
      object,
      reason: 'TargetNotFound',
      message: 'It does not exist',
    })),
  ];
}

function newHeld(): { outcomes: Outcome[] } {
  return { outcomes: [] };
}

/** A target may go between two runs without ever being seen as terminating. */
function warnOfDeletions(ctx: Context<string>, outcomes: readonly Outcome[], id: string): void {
  const memory = ctx.memory(newHeld);
  const alive = outcomes.filter(({ object }) => !isTerminating(object));
  const uids = new Set(alive.map(({ object }) => object.metadata.uid));
  for (const { object, decision } of memory.outcomes) {
    if (uids.has(object.metadata.uid)) continue;
    const kind = decision.target.kind.searched?.kind ?? kindOf(object);
    const isDeleted = ctx.attempt(() => {
      const now = ctx.get(kind, object.metadata);
      return now?.metadata.uid !== object.metadata.uid || isTerminating(now);
    });
    if (isDeleted !== true) continue;
    const message = `${nameOf(object)}: ${deletionWarning(decision)}`;
    ctx.event({ type: 'Warning', reason: 'DeletedWhilePaused', message });
  }
  memory.outcomes = alive.filter(({ object }) => holdsOf(object, id).length > 0);
}
