// Carries out a run's decisions, each target on its own.
import { listed, nameOf, settleEach, withRuleToAdd, type Context } from '@deckhands/kit';
import { choosesAlike } from './choose.ts';
import { changed, confirmer, isFinal, RECHECK_MS } from './confirm.ts';
import { asserts, isResting, keepContests, noteRound } from './contest.ts';
import { nextStep, take, type Step } from './hold.ts';
import type { Decision, Situation } from './intent.ts';
import { addTouchedKinds, parseKindText } from './kinds.ts';
import { holdKey, holdsOf, type Holder } from './record.ts';
import type { Obstacle, Outcome } from './standing.ts';
import { isClusterApi, type Observed } from './switches.ts';

const EVENTS = [
  ['pause', 'Normal', 'Paused', 'Paused'],
  ['pause again', 'Warning', 'Enforced', 'Enforced'],
  ['record again', 'Warning', 'RecordLost', 'The record is gone, so the pause will not end, for'],
  ['restore', 'Normal', 'Restored', 'Restored'],
] as const;

/** What came of one target's write. */
interface Attempt {
  /** The target afterwards, unless it has gone. */
  readonly object: Observed | undefined;
  readonly taken?: Step | undefined;
  readonly obstacle?: Obstacle | undefined;
}

/** Writes to the targets that need it, and returns all that still exist. */
export async function writeTargets(
  ctx: Context<string>,
  situation: Situation,
  decisions: readonly Decision[],
): Promise<Outcome[]> {
  const { policy, id } = situation;
  const stepFor = (decision: Decision, object: Observed): Step | undefined => {
    const { how } = decision.target.kind;
    const rests = decision.isAsked && isResting(ctx, object);
    const enforces = policy.spec.onOverride === 'Enforce' && !rests;
    const step = how && nextStep(object, how, { ...decision, enforces });
    return step && rests && asserts(step) ? undefined : step;
  };
  const due = decisions.flatMap((decision) => {
    const step = stepFor(decision, decision.target.object);
    return step ? [{ decision, step }] : [];
  });
  const confirm = confirmer(ctx, situation);

  const touched = decisions
    .filter(({ wanted, target }) => wanted.length + holdsOf(target.object, id).length > 0)
    .map(({ target }) => target.kind.name);
  addTouchedKinds(policy, touched);
  await ctx.save({ because: 'this must be on record before any target changes' });

  const results = await settleEach(due, async ({ decision, step }): Promise<Attempt> => {
    const obstacle = await confirm(decision, step);
    if (obstacle) return { object: decision.target.object, obstacle };
    return write(ctx, decision, step, stepFor);
  });
  const attempts = new Map<Decision, Attempt>();
  for (const result of results) {
    const { decision } = result.item;
    if (result.ok) attempts.set(decision, result.value);
    else {
      const obstacle = { reason: 'WriteFailed', message: withRuleToAdd(result.error, ['patch']) };
      attempts.set(decision, { object: decision.target.object, obstacle });
    }
  }

  followUp(ctx, attempts);
  keepContests(
    ctx,
    decisions.filter(({ isAsked }) => isAsked).map(({ target }) => target.object),
  );
  return decisions.flatMap((decision) => {
    const { object, obstacle }: Attempt = attempts.get(decision) ?? decision.target;
    return object ? [{ decision, object, obstacle }] : [];
  });
}

/** After a conflict the step is worked out again, but within what was decided and confirmed. */
async function write(
  ctx: Context<string>,
  decision: Decision,
  step: Step,
  stepFor: (decision: Decision, object: Observed) => Step | undefined,
): Promise<Attempt> {
  const { object: seen } = decision.target;
  const confirmed = new Set(step.dropped.map(holdKey));
  const keeps = (holder: Holder): boolean => !confirmed.has(holdKey(holder));
  let taken: Step | undefined;
  let obstacle: Obstacle | undefined;
  const { outcome, object } = await ctx.edit(
    seen,
    (draft) => {
      const next = stepFor({ ...decision, keeps }, draft);
      const isCovered = choosesAlike(draft, seen) && (!next || !isFinal(next) || isFinal(step));
      [taken, obstacle] = isCovered ? [next, undefined] : [undefined, changed('It')];
      take(taken, draft);
    },
    { because: `${step.action}: ${explanationOf(step, decision)}`, perishable: isFinal(step) },
  );
  return { object, obstacle, taken: outcome === 'patched' ? taken : undefined };
}

/** Sends the Events, and arranges the next run. */
function followUp(ctx: Context<string>, attempts: ReadonlyMap<Decision, Attempt>): void {
  for (const [action, type, reason, text] of EVENTS) {
    const names = [...attempts]
      .filter(([, { taken }]) => taken?.action === action)
      .map(([{ target }]) => nameOf(target.object));
    if (names.length > 0) ctx.event({ type, reason, message: `${text} ${listed(names)}` });
  }
  for (const [{ target }, { taken, obstacle }] of attempts) {
    if (obstacle?.reason === 'Confirming') ctx.requeueAfter(RECHECK_MS);
    else if (obstacle) ctx.retry();
    if (!taken) continue;
    if (asserts(taken)) noteRound(ctx, target.object, taken);
    // Our own writes wake nobody here, and this one may have stopped or resumed a CAPZ owner.
    if (isClusterApi(parseKindText(target.kind.name))) ctx.requeueAfter(0);
  }
}

function explanationOf({ action, dropped }: Step, { wanted }: Decision): string {
  if (action === 'label again') return 'its label is missing';
  const causes = (wanted.length > 0 ? wanted : dropped).map(({ cause }) => cause);
  return `it is ${wanted.length > 0 ? 'held' : 'no longer held'} for ${listed(causes)}`;
}
