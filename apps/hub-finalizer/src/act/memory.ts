// What a guard keeps in its status for its own later runs.
import { Unavailable } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { isHelmRelease, type GuardContext, type GuardDraft } from '../api/guard.ts';
import type { Observed } from '../observe/observed.ts';
import { listMarked, namespacesOf, presentNamespace } from '../observe/targets.ts';

/** Notes the names that a guard has seen, and saves where its marks will be before any is made. */
export async function remember(
  ctx: GuardContext,
  draft: GuardDraft,
  { guard, targets, seen }: Observed,
): Promise<void> {
  const markedIn = namespacesOf(guard);
  if (seen) draft.status.seen = [...seen];
  if (targets.length === 0 || jsonEqual(markedIn, draft.status.markedIn)) return;
  draft.status.markedIn = markedIn;
  draft.status.targets ??= [];
  await ctx.save({ because: 'its targets are about to be marked' });
}

/** Forgets the namespaces that a guard has left, so that it needs no right there. */
export async function forgetNamespaces(
  ctx: GuardContext,
  draft: GuardDraft,
  { guard, unreadable, problems }: Observed,
): Promise<void> {
  const present = presentNamespace(guard);
  const isMistaken = problems.some(({ reason }) => reason.startsWith('Invalid'));
  if (unreadable || isMistaken || jsonEqual(namespacesOf(guard), [present])) return;
  const { target } = guard.spec;
  if (target.namespace !== undefined && !isHelmRelease(target)) {
    const marked = await ctx.attempt(() => listMarked(ctx.live, guard));
    if (marked instanceof Unavailable) return;
    if (marked.some(({ metadata }) => metadata.namespace !== present)) return;
  }
  draft.status.markedIn = [present];
}
