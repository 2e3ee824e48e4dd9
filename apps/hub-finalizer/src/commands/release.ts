import { nameOf, setCondition, settleEach } from '@deckhands/kit';
import type { Flags, ObjectOf, ReleaseContext } from '@deckhands/kit';
import { CONDITIONS, DeletionGuard, isHelmRelease } from '../api/guard.ts';
import { unmark } from '../observe/marks.ts';
import { listMarked } from '../observe/targets.ts';

type StoredGuard = ObjectOf<typeof DeletionGuard>;

/** Takes every guard's marks off its targets. It deletes no dependent. */
export async function releaseTargets(ctx: ReleaseContext<Flags>): Promise<void> {
  const released = [];
  for (const guard of await ctx.objectsOf(DeletionGuard)) {
    if (await releaseAll(ctx, guard)) released.push(guard);
  }
  await ctx.editEach(released, holdNothing, { because: 'no operator will update its status' });
}

/** Whether the guard now holds nothing. */
async function releaseAll(ctx: ReleaseContext<Flags>, guard: StoredGuard): Promise<boolean> {
  const because = `nothing will be left to act for the guard ${guard.metadata.name}`;
  try {
    const results = await settleEach(await listMarked(ctx.live, guard), async (marked) => {
      if (isHelmRelease(guard.spec.target)) await ctx.delete(marked, { because });
      else await ctx.edit(marked, (draft) => unmark(draft, guard), { because });
    });
    for (const result of results) if (!result.ok) ctx.fail(nameOf(result.item), result.error);
    return results.every(({ ok }) => ok);
  } catch (error) {
    // A guard that never marked anything may name a kind that the operator cannot read.
    if (guard.status?.targets) ctx.fail(`the targets of ${nameOf(guard)}`, error);
    return false;
  }
}

function holdNothing({ status, metadata: { generation } }: StoredGuard): void {
  if (!status) return;
  status.held = 0;
  delete status.admission;
  status.targets &&= [];
  const message = 'hub-finalizer has released its targets, and guards none until it runs again';
  const update = { status: false, reason: 'Released', message, observedGeneration: generation };
  for (const type of CONDITIONS) {
    status.conditions = setCondition(status.conditions, { type, ...update });
  }
}
