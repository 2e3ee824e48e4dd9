// Policy Delete.
import { ensure, isConflict, listed, nameOf, settleEach } from '@deckhands/kit';
import { SETTLING_MS, type GuardContext } from './api.ts';
import type { Facts } from './decision.ts';
import { isRecreated, type Dependent } from './survey.ts';
import type { Observed } from './views.ts';

/** How long deletes go on before the lists are read again. */
const DELETING_MS = 5000;
/** A few undeletable objects do not stop the rest, and a missing right costs only so many tries. */
const MAX_FAILED_DELETES = 32;

/** Targets that share a live list share its objects, and so one request for each. */
const deletions = new WeakMap<Observed, Promise<boolean>>();

/** Deletes the dependents that are due, each only in the version that was judged. */
export async function deleteDue(
  ctx: GuardContext,
  facts: Facts,
  isStillWanted: () => Promise<boolean>,
): Promise<void> {
  const stopAt = Date.now() + DELETING_MS;
  let failures = 0;
  const results = await settleEach(facts.survey?.due ?? [], async (dependent) => {
    if (Date.now() > stopAt || failures >= MAX_FAILED_DELETES) return false;
    try {
      if (!(await isStillWanted())) return false;
      return await ensure(deletions, dependent.object, () => remove(ctx, dependent, facts.object));
    } catch (error) {
      failures++;
      throw error;
    }
  });

  const deleted = results.filter((result) => result.ok && result.value).map(({ item }) => item);
  if (deleted.length > 0) announce(ctx, facts, deleted);
  const failure = results.find((result) => !result.ok);
  if (failure) throw failure.error;
  if (!ctx.planning) ctx.requeueAfter(deleted.length > 0 ? 0 : SETTLING_MS);
}

/** Whether this request deleted it. */
async function remove(
  ctx: GuardContext,
  { object, rule }: Dependent,
  target: Observed,
): Promise<boolean> {
  const because = `${nameOf(target)} has been deleted, and wave ${rule.wave} (${rule.name}) is due`;
  const { resourceVersion } = object.metadata;
  try {
    return (await ctx.delete(object, { because, resourceVersion, perishable: true })) !== 'gone';
  } catch (error) {
    // It has changed, so may have left the selection. The next pass judges it again.
    if (isConflict(error)) return false;
    throw error;
  }
}

function announce(
  ctx: GuardContext,
  { guard, object: target }: Facts,
  deleted: readonly Dependent[],
): void {
  const names = listed(deleted.map(({ object }) => nameOf(object)));
  const message = `The guard ${guard.metadata.name} deleted ${names}`;
  if (!deleted.some((each) => isRecreated(each, target))) {
    return ctx.event({ about: target, reason: 'DeletedDependents', message });
  }
  ctx.event({
    about: target,
    type: 'Warning',
    reason: 'Recreated',
    message: `${message}. Something still creates dependents after the target was deleted`,
  });
  ctx.rest(SETTLING_MS);
}
