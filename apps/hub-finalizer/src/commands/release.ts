import { nameOf, type Flags, type ReleaseContext } from '@deckhands/kit';
import { DeletionGuard } from '../api.ts';
import { unmark } from '../observe/marks.ts';
import { listMarked } from '../observe/targets.ts';

/** Takes every guard's finalizers and labels off its targets. It deletes no dependent. */
export async function releaseTargets(ctx: ReleaseContext<Flags>): Promise<void> {
  for (const guard of await ctx.objectsOf(DeletionGuard)) {
    const because = `nothing will be left to act for the guard ${guard.metadata.name}`;
    try {
      const targets = await listMarked(ctx.live, guard);
      await ctx.editEach(targets, (draft) => unmark(draft, guard), { because });
    } catch (error) {
      // A guard that never marked anything may name a kind that the operator cannot read.
      if (guard.status?.targets) ctx.fail(`the targets of ${nameOf(guard)}`, error);
    }
  }
}
