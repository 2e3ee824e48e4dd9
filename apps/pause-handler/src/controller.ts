import {
  can,
  controller,
  hasAnnotation,
  isNotSynced,
  listed,
  messageOf,
  nameOf,
  NamespaceNames,
  saysTheSame,
  type Context,
  type Controller,
  type DeclaredKind,
  type Finalized,
} from '@deckhands/kit';
import {
  BLOCK_MOVE_ANNOTATION,
  Cluster,
  CustomResourceDefinition,
  DELETE_FOR_MOVE_ANNOTATION,
} from '@deckhands/kit/kinds';
import { confirmAllClear } from './all-clear.ts';
import type { Policy } from './api.ts';
import { checkSpec } from './check-spec.ts';
import { touchedKinds } from './kinds.ts';
import { blockMove, joinMove, leaveMove } from './move.ts';
import { pass } from './pass.ts';
import { holdsOf } from './record.ts';
import type { Switch } from './switches.ts';

type Ctx = Context<'Paused' | 'Ready'>;

/** The controller for one of the two policy kinds. */
export function policyController(
  kind: DeclaredKind<Policy>,
  switches: readonly Switch[],
): Controller {
  const toRead = [Cluster, CustomResourceDefinition];
  return controller(kind, {
    conditions: ['Paused', 'Ready'],
    reads: kind.scope === 'Cluster' ? [NamespaceNames] : [],
    rights: [
      ...toRead.map((each) => can(each, ['get', 'list', 'watch'])),
      // Where owner references are policed, giving a policy its Cluster as owner needs this.
      ...(kind.scope === 'Namespaced' ? [can(kind, ['delete'])] : []),
    ],
    reconcile: (policy, ctx) => orNotChecked(ctx, reconcile(ctx, policy, switches)),
    finalize: (policy, ctx) => orNotChecked(ctx, finalize(ctx, policy, switches)),
    reconcileInvalid(_, ctx, problem) {
      ctx.conditions.set('Paused', 'Unknown', 'NotChecked', problem);
      ctx.conditions.set('Ready', false, 'InvalidSpec', problem);
    },
  });
}

async function reconcile(ctx: Ctx, policy: Policy, switches: readonly Switch[]): Promise<void> {
  if (hasAnnotation(policy, DELETE_FOR_MOVE_ANNOTATION)) return;
  checkSpec(policy);
  if (policy.spec.blockMove) await joinMove(ctx, policy);
  else leaveMove(policy);

  const before = ctx.conditions.get('Paused');
  const findings = await pass(ctx, policy, switches);
  const [source] = findings.sources;
  const isPaused = (): boolean => ctx.conditions.get('Paused')?.status === 'True';
  const freesMove = policy.spec.blockMove && source?.state === 'Paused';

  // People and moves act on a new all-clear, so it must not rest on a cache that is behind.
  const isNews =
    !saysTheSame(before, ctx.conditions.get('Paused')) ||
    (freesMove && hasAnnotation(policy, BLOCK_MOVE_ANNOTATION));
  const isConfirmed =
    isPaused() && isNews && !ctx.planning && (await confirmAllClear(ctx, findings, switches));
  if (policy.spec.blockMove) blockMove(policy, !(freesMove && isPaused()));
  if (isConfirmed) await ctx.save({ because: 'every target is held', perishable: true });
}

async function finalize(ctx: Ctx, policy: Policy, switches: readonly Switch[]): Promise<Finalized> {
  // Its copy on the other management cluster has taken over.
  if (hasAnnotation(policy, DELETE_FOR_MOVE_ANNOTATION)) return 'done';
  leaveMove(policy);
  const { id, outcomes } = await pass(ctx, policy, switches);
  if (touchedKinds(policy).length > 0) return 'waiting';
  const left = outcomes.filter(({ object }) => holdsOf(object, id).length > 0);
  if (left.length > 0) {
    const names = listed(left.map(({ object }) => nameOf(object)));
    const message = `Left ${names} paused, because a paused source has vanished`;
    ctx.event({ type: 'Warning', reason: 'HoldsKept', message });
  }
  return 'done';
}

/** An earlier `Paused=True` must not outlive a run that could not check it. */
async function orNotChecked<T>(ctx: Ctx, run: Promise<T>): Promise<T> {
  try {
    return await run;
  } catch (error) {
    if (!isNotSynced(error))
      ctx.conditions.set('Paused', 'Unknown', 'NotChecked', messageOf(error));
    throw error;
  }
}
