// Carries out a decision. Nothing is written on the cache's word alone.
import { mapEach } from '@deckhands/kit';
import type { GuardContext, GuardDraft } from '../api/guard.ts';
import type { Decision, TargetDecision } from '../decide/index.ts';
import { haveGone } from '../decide/waves.ts';
import type { Observed } from '../observe/observed.ts';
import { targetView } from '../observe/targets.ts';
import { deleteDue } from './delete.ts';
import { changeBindings, changeMarks } from './marks.ts';
import { forgetNamespaces, remember } from './memory.ts';
import { scheduleNextRun } from './next-run.ts';
import { afterError, notTaken, type Outcome } from './outcome.ts';
import { sharedReads, type SharedReads } from './shared-reads.ts';

/** Takes each target's action. A failure is an outcome too, so it delays no other target. */
export async function act(
  ctx: GuardContext,
  draft: GuardDraft,
  observed: Observed,
  decision: Decision,
): Promise<Outcome[]> {
  await remember(ctx, draft, observed);
  const asking = decision.filter(({ action, wave }) => action && wave !== undefined);
  const shared = sharedReads(
    ctx,
    observed,
    asking.map(({ object }) => object),
  );
  const outcomes = await mapEach(decision, (each) =>
    take(ctx, each, shared).catch((error: unknown) => {
      ctx.signal.throwIfAborted();
      return afterError(each, error);
    }),
  );
  await forgetNamespaces(ctx, draft, observed);
  scheduleNextRun(ctx, outcomes);
  return outcomes;
}

async function take(
  ctx: GuardContext,
  decision: TargetDecision,
  shared: SharedReads,
): Promise<Outcome> {
  const { guard, object, bindings, action, wave = 0 } = decision;
  if (!action) return decision;
  const { kind, metadataOnly } = targetView(guard);
  const before = shared.before(wave);
  const [stored, awaited, listed, isUnedited] = await Promise.all([
    bindings ? object : ctx.live.get(kind, object.metadata, { metadataOnly }),
    before.answer(),
    action === 'deleteDue' ? shared.toDelete(wave) : undefined,
    ctx.unedited.holds(),
  ]);
  if (stored?.metadata.uid !== object.metadata.uid || !isUnedited) return notTaken(decision);
  const dependents = await awaited.dependentsOf(object);
  if (!haveGone(dependents)) {
    // Status names what the cache has not seen yet, unless that would leave out the later waves.
    return notTaken(listed && !dependents.problem ? decision : { ...decision, dependents });
  }

  const isDue = before.premise('the awaited dependents have gone', async (found) =>
    haveGone(await found.dependentsOf(object)),
  );
  const given = [ctx.unedited, isDue];
  if (bindings) return changeBindings(ctx, decision, bindings, given);
  if (!listed) return changeMarks(ctx, decision, { from: stored, given });
  return deleteDue(ctx, decision, { listed, shared, given });
}
