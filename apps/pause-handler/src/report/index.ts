// Tells users what a run found: status, conditions and the metric.
import { hasAnnotation, sampledGauge, saysTheSame, type Context } from '@deckhands/kit';
import { BLOCK_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import type { Outcomes } from '../act/index.ts';
import { blockMove, unblockMove } from '../act/move.ts';
import { whyNot } from '../act/premises.ts';
import type { Policy } from '../api/policy.ts';
import type { Decision } from '../decide/index.ts';
import { holdsOn } from '../observe/targets.ts';
import { capped, pausedCondition, ranked, readyCondition } from './conditions.ts';
import { sendEvents } from './events.ts';
import { countedAs, problemsOf } from './problems.ts';

const pauseDuration = sampledGauge({
  name: 'deckhands_pause_duration_seconds',
  help: 'How long a pause has lasted, for each policy and cause.',
  labels: ['kind', 'namespace', 'name', 'cause'],
});

// Acknowledgements come one by one, and each would otherwise be a write to the status.
const BATCH_MS = 200;

export async function report(
  ctx: Context<'Paused' | 'Ready'>,
  draft: Policy,
  decision: Decision,
  outcomes: Outcomes,
): Promise<void> {
  const { observed, causes, starts, timetable, move } = decision;
  const { id, policy, sources, missingSources } = observed;
  const targets = outcomes.targets.filter(({ isGone }) => !isGone);
  const counted = targets.map((target) => countedAs(target, id));
  const held = counted.filter((each) => each === 'held').length;
  const why = [...causes.values()];
  let problems = ranked([...outcomes.problems, ...problemsOf(decision, targets)]);

  const { name, namespace = '', generation: observedGeneration } = draft.metadata;
  const claim = {
    ...pausedCondition(problems, why, held, policy.spec, ctx.now),
    type: 'Paused',
    observedGeneration,
  };
  const freesMove = move?.mayGoOn && hasAnnotation(draft, BLOCK_MOVE_ANNOTATION);
  const isNews = freesMove || !saysTheSame(ctx.conditions.get('Paused'), claim);
  // People and moves act on a new all-clear. The server cannot bear out one that is only planned.
  if (claim.status === 'True' && isNews && !ctx.planning) {
    const problem = await whyNot(ctx, outcomes.allClear);
    if (problem) problems = ranked([...problems, { ...problem, object: 'spec.targets' }]);
    else ctx.saveOnlyIf(...outcomes.allClear);
  }

  const paused = pausedCondition(problems, why, held, policy.spec, ctx.now);
  const ready = readyCondition(problems);
  ctx.conditions.set('Paused', paused.status, paused.reason, paused.message);
  ctx.conditions.set('Ready', ready.status, ready.reason, ready.message);
  if (move?.mayGoOn && paused.status === 'True') unblockMove(draft);
  else if (move) blockMove(draft, move);

  const holds = targets.flatMap((target) => holdsOn(target, id));
  const lasting = new Set([...causes.keys(), ...holds.map(({ cause }) => cause)]);
  const pauses = [...starts].filter(([cause]) => lasting.has(cause));
  const concerned = targets.filter((each) => each.chosenFor.size + holdsOn(each, id).length);
  draft.status = {
    ...draft.status,
    targets: concerned.length,
    held,
    delegated: counted.filter((each) => each === 'delegated').length,
    pausedSources: sources.filter(({ state }) => state === 'Paused').length,
    pausedSince: pauses.map(([, since]) => since).toSorted()[0],
    nextStart: timetable.nextStart,
    nextEnd: timetable.nextEnd,
    missingSources: missingSources.alone.length > 0 ? [...missingSources.alone] : undefined,
    problemCount: problems.length,
    problems: problems.length > 0 ? capped(problems) : undefined,
  };
  if (problems.some(({ reason }) => reason === 'Waiting')) ctx.rest(BATCH_MS);

  for (const line of why) ctx.explain(line);
  sendEvents(ctx, observed, outcomes, problems);
  for (const [cause, since] of pauses) {
    const labels = { kind: draft.kind, namespace, name, cause };
    ctx.report(pauseDuration, labels, () => (Date.now() - Date.parse(since)) / 1000);
  }
}
