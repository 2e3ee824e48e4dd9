import { kindOf, listed, nameOf, type EventReport } from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { Outcome } from '../act/outcome.ts';
import type { Guard, GuardContext } from '../api/guard.ts';
import { stallOf } from '../decide/stall.ts';
import { isRecreated } from '../decide/waves.ts';
import { paced, Pacer } from './pacer.ts';
import { describeWait } from './summary.ts';

const LOST_DESPITE_A_FINALIZER = new Map([
  ['Namespace', 'its contents are deleted'],
  ['CustomResourceDefinition.apiextensions.k8s.io', 'its objects are deleted'],
  ['ServiceAccount', 'its tokens stop working after a minute'],
  ['Deployment.apps', 'a foreground deletion takes its pods'],
]);

const eventPacer = (): Pacer<EventReport[]> => new Pacer(10_000);

/** Sends the Events for what a run did, and for what its targets still wait for. */
export function announce(ctx: GuardContext, guard: Guard, outcomes: readonly Outcome[]): void {
  const who = `The guard ${guard.metadata.name}`;
  const actions = outcomes.flatMap((each) => actionEvent(each, who) ?? []);
  for (const event of [...actions, ...weakProtection(guard)]) ctx.event(event);

  const states = outcomes.flatMap((each) => stateEvents(each, ctx.now));
  const subjects = states.map(({ about, reason }) => [about?.metadata.uid, reason]);
  for (const event of paced(ctx, eventPacer, subjects, states)) {
    ctx.event({ ...event, message: `${who}: ${event.message}`, standing: true });
  }
}

function actionEvent(outcome: Outcome, who: string): EventReport | undefined {
  const { object: about, because, override, isReleased, deleted = [] } = outcome;
  if (isReleased) {
    const message = `${who} released ${nameOf(about)}: ${because}`;
    if (override) return { about, type: 'Warning', reason: override, message };
    return { about, reason: 'Released', message };
  }
  if (deleted.length === 0) return undefined;
  const message = `${who} deleted ${listed(deleted.map(({ object }) => nameOf(object)))}`;
  if (!deleted.some((each) => isRecreated(each, about))) {
    return { about, reason: 'DeletedDependents', message };
  }
  const warning = `${message}. Something still creates dependents after the target was deleted`;
  return { about, type: 'Warning', reason: 'Recreated', message: warning };
}

function stateEvents(outcome: Outcome, now: Date): EventReport[] {
  const { object: about, phase, dependents, deleted } = outcome;
  const problem = phase === 'Draining' ? stallOf(outcome, now) : outcome.problem;
  const warnings: EventReport[] = problem ? [{ ...problem, about, type: 'Warning' }] : [];
  if (phase !== 'Draining' || !dependents?.remaining.length || deleted?.length) return warnings;
  return [...warnings, { about, reason: 'Blocked', message: describeWait(outcome) }];
}

/** A warning for a kind that a finalizer keeps only in name. */
function weakProtection({ metadata, spec: { mode, target } }: Guard): EventReport[] {
  const loss = LOST_DESPITE_A_FINALIZER.get(kindText(kindOf(target)));
  if (mode === 'Deny' || !loss || metadata.deletionTimestamp) return [];
  const message = `A finalizer keeps a deleted ${target.kind}, but ${loss}. Use mode: Deny`;
  return [{ type: 'Warning', reason: 'WeakProtection', message, standing: true }];
}
