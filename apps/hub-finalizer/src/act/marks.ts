import { mapEach, type EditOptions, type Premise } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import type { GuardContext } from '../api/guard.ts';
import type { TargetDecision } from '../decide/index.ts';
import type { Bindings } from '../observe/helm/bindings.ts';
import { isDraining, isHeld, isMarked, mark, unmark } from '../observe/marks.ts';
import { targetView } from '../observe/targets.ts';
import { notTaken, type Outcome } from './outcome.ts';

/** Adds or removes a guard's marks, unless the target changes first. */
export async function changeMarks(
  ctx: GuardContext,
  decision: TargetDecision,
  options: EditOptions,
): Promise<Outcome> {
  const { guard, object, action, phase, because } = decision;
  const change = action === 'mark' ? mark : unmark;
  const { outcome, object: stored } = await ctx.edit(
    object,
    (draft) => jsonEqual(targetView(guard).project(draft), object) && change(draft, guard),
    { ...options, because },
  );
  if (outcome === 'unchanged') return notTaken(decision);
  if (stored && (action === 'mark' ? !isHeld(stored, guard) : isMarked(stored, guard))) {
    throw new Error('the server accepted the change and undid it. Look for a mutating webhook');
  }
  return { ...decision, phase: stored && phase, isReleased: isDraining(object, guard) };
}

/** Makes or deletes the bindings that keep a Helm release. */
export async function changeBindings(
  ctx: GuardContext,
  decision: TargetDecision,
  { stored, wanted = [] }: Bindings,
  given: readonly Premise[],
): Promise<Outcome> {
  const options = { given, because: decision.because };
  // A guard that is made again, as from a backup, has a new uid.
  if (decision.action === 'mark')
    await mapEach(wanted, (each) => ctx.apply(each, { ...options, owned: false }));
  else await mapEach(stored, (each) => ctx.delete(each, { ...options, owned: false }));
  return decision;
}
