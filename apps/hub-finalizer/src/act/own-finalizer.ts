import type { Finalized } from '@deckhands/kit';
import type { GuardContext, GuardDraft } from '../api/guard.ts';
import type { Observed } from '../observe/observed.ts';
import { listMarked, targetQuery } from '../observe/targets.ts';
import type { Outcome } from './outcome.ts';

/** Lets a deleted guard go once nothing has its marks. */
export async function finishDeletion(
  ctx: GuardContext,
  draft: GuardDraft,
  { guard, problems, unreadable }: Observed,
  outcomes: readonly Outcome[],
): Promise<Finalized> {
  // That list is saved before the first mark, so this guard has never had the right to leave one.
  if (unreadable && !draft.status.targets) return 'done';
  if (outcomes.some(({ phase, hasFailed }) => phase === 'Draining' || hasFailed)) return 'waiting';
  if (ctx.planning) return 'done';
  // Finalizers cannot be selected, so this lists the whole kind, which may outlast a premise.
  if ((await listMarked(ctx.live, guard)).length > 0) return 'waiting';

  // A mark that is still on its way can land only on an object that the guard selects.
  const selection = unreadable || problems.length > 0 ? undefined : targetQuery(guard);
  const marked = ctx.question((live) => listMarked(live, guard, selection));
  ctx.saveOnlyIf(marked.premise('no target has its marks', (found) => found.length === 0));
  return 'done';
}
