// How a guard explains itself: status, Events, metrics, and the notes of `plan`.
import { AS_EXPECTED, nameOf } from '@deckhands/kit';
import type { Outcome } from '../act/outcome.ts';
import { CONDITIONS, type GuardContext, type GuardDraft } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import { stallOf } from '../decide/stall.ts';
import { awaitsDeletion } from '../decide/waves.ts';
import type { Observed } from '../observe/observed.ts';
import { announce } from './events.ts';
import { measure } from './metrics.ts';
import { paced, Pacer } from './pacer.ts';
import { settle } from './settling.ts';
import { summarize, type Summary } from './summary.ts';

const statusPacer = (): Pacer<Summary> => new Pacer(1000);

/** Reports a run. */
export function report(
  ctx: GuardContext,
  draft: GuardDraft,
  { guard, admission, problems, unreadable }: Observed,
  outcomes: readonly Outcome[],
): void {
  const draining = outcomes.filter(({ phase }) => phase === 'Draining');
  announce(ctx, guard, outcomes);
  measure(ctx, draining);
  if (ctx.planning) for (const outcome of outcomes) explain(ctx, outcome);

  if (unreadable) {
    const { reason, message } = unreadable;
    // What it last saw may have gone since.
    delete draft.status.held;
    draft.status.targets &&= [];
    for (const type of CONDITIONS) ctx.conditions.set(type, 'Unknown', reason, message);
    return ctx.conditions.set('Ready', false, reason, message);
  }
  const stalls = draining.flatMap((each) => stallOf(each, ctx.now) ?? []);
  const doubt = settle(ctx, draft, admission, outcomes);
  writeStatus(ctx, draft, summarize(guard, outcomes, problems, stalls), doubt);
}

function writeStatus(
  ctx: GuardContext,
  draft: GuardDraft,
  latest: Summary,
  doubt: Problem | undefined,
): void {
  const gist = [
    draft.metadata.generation,
    CONDITIONS.map((type) => latest[type]?.reason),
    latest.targets.map(({ uid, phase }) => [uid, phase]),
  ];
  const summary = paced(ctx, statusPacer, gist, latest);
  draft.status.held = summary.held;
  // The list's absence records that the guard has never marked anything.
  draft.status.targets &&= summary.targets;
  const restsOnAdmission = {
    Ready: !summary.Ready,
    Blocking: summary.Blocking?.reason !== 'Draining',
    Stalled: false,
  };
  for (const type of CONDITIONS) {
    const unknown = restsOnAdmission[type] ? doubt : undefined;
    const { reason = AS_EXPECTED, message = '' } = unknown ?? summary[type] ?? {};
    const isTrue = type === 'Ready' ? !summary[type] : !!summary[type];
    ctx.conditions.set(type, unknown ? 'Unknown' : isTrue, reason, message);
  }
}

function explain(ctx: GuardContext, { object, phase, dependents }: Outcome): void {
  if (!phase || !dependents) return;
  const count = dependents.problem ? 'unknown' : dependents.remaining.length;
  ctx.explain(`${nameOf(object)}: ${phase}, dependents: ${count}`);
  if (phase !== 'Draining' && phase !== 'Guarded') return;
  const when = phase === 'Draining' ? 'Will delete' : 'Once it is deleted, would delete';
  for (const dependent of dependents.remaining.filter(awaitsDeletion)) {
    ctx.explain(`  ${when} ${nameOf(dependent.object)} in wave ${dependent.entry.wave}`);
  }
}
