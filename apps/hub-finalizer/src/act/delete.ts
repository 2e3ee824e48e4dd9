import { isConflict, nameOf, settleEach, type Premise } from '@deckhands/kit';
import { ensure, jsonEqual } from '@deckhands/kit/internal';
import type { GuardContext, SeenObject } from '../api/guard.ts';
import type { TargetDecision } from '../decide/index.ts';
import { dueAmong } from '../decide/waves.ts';
import type { Candidates } from '../observe/candidates.ts';
import type { Dependent } from '../observe/observed.ts';
import { targetView } from '../observe/targets.ts';
import { afterError, type Outcome } from './outcome.ts';
import type { SharedReads } from './shared-reads.ts';

/** After this long the run ends, so that it reports progress and serves the other targets. */
const DELETING_MS = 5000;
/** A few undeletable objects do not stop the rest, and a missing right costs only so many tries. */
const MAX_FAILURES = 32;
/** A batch ends by waiting for its slowest delete, so batches grow while deletes succeed. */
const MAX_BATCH = 512;

/** Targets that share a live list share its objects, and so one request for each. */
const requests = new WeakMap<SeenObject, Promise<boolean>>();

/** Deletes the dependents that are due, each only in the version that was judged. */
export async function deleteDue(
  ctx: GuardContext,
  decision: TargetDecision,
  { listed, shared, given }: { listed: Candidates; shared: SharedReads; given: Premise[] },
): Promise<Outcome> {
  const { guard, object: target } = decision;
  const isUnchanged = ctx.premise(`${nameOf(target)} is as it was read`, async (live) =>
    jsonEqual(await live.get(targetView(guard), target.metadata), target),
  );
  const deleteOnce = (each: Dependent): Promise<boolean> =>
    ensure(requests, each.object, () =>
      remove(ctx, each, target, [...given, isUnchanged, shared.isInChosenNamespace(each)]),
    );

  const found = await listed.dependentsOf(target);
  const due = [...dueAmong(found)];
  const stopAt = performance.now() + DELETING_MS;
  const deleted: Dependent[] = [];
  const errors = [];
  while (due.length > 0 && errors.length < MAX_FAILURES && performance.now() < stopAt) {
    const batch = due.splice(0, Math.min(MAX_FAILURES + deleted.length, MAX_BATCH));
    for (const result of await settleEach(batch, deleteOnce)) {
      if (!result.ok) errors.push(result.error);
      else if (result.value) deleted.push(result.item);
    }
  }
  if (errors.length > 0) return { ...afterError(decision, errors[0]), deleted };
  return { ...decision, deleted, problem: found.problem, needsRetry: deleted.length === 0 };
}

/** Whether this request deleted it. */
async function remove(
  ctx: GuardContext,
  { object, entry }: Dependent,
  target: SeenObject,
  given: readonly Premise[],
): Promise<boolean> {
  const because = `${nameOf(target)} has been deleted, and wave ${entry.wave} (${entry.name}) is due`;
  const { resourceVersion } = object.metadata;
  try {
    return (await ctx.delete(object, { because, given, resourceVersion, owned: false })) !== 'gone';
  } catch (error) {
    // It has changed, so may have left the selection. The next run judges it again.
    if (isConflict(error)) return false;
    throw error;
  }
}
