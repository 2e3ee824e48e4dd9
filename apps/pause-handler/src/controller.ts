import { can, controller, NamespaceNames } from '@deckhands/kit';
import type { Context, Controller, DeclaredKind } from '@deckhands/kit';
import { Cluster, CustomResourceDefinition } from '@deckhands/kit/kinds';
import { act } from './act/index.ts';
import { checkSpec } from './api/check-spec.ts';
import { isMoved } from './api/object.ts';
import { withEmptySpec, type Policy } from './api/policy.ts';
import type { Switch } from './api/switches.ts';
import { touchedKinds } from './api/touched-kinds.ts';
import { decide } from './decide/index.ts';
import { observe } from './observe/index.ts';
import { newMemory } from './observe/memory.ts';
import { report } from './report/index.ts';

export function policyController(
  kind: DeclaredKind<Policy>,
  switches: readonly Switch[],
): Controller {
  async function run(draft: Policy, ctx: Context<'Paused' | 'Ready'>): Promise<void> {
    const policy = ctx.specProblem ? withEmptySpec(draft) : draft;
    const observed = await observe(ctx, policy, switches, ctx.memory(newMemory));
    const decision = decide(observed, ctx.now, performance.now());
    const outcomes = await act(ctx, draft, decision);
    await report(ctx, draft, decision, outcomes);
  }

  return controller(kind, {
    conditions: ['Paused', 'Ready'],
    plannable: true,
    reads: kind.scope === 'Cluster' ? [NamespaceNames] : [],
    rights: [
      ...[Cluster, CustomResourceDefinition].map((each) => can(each, ['get', 'list', 'watch'])),
      // Where owner references are policed, giving a policy its Cluster as owner needs this.
      ...(kind.scope === 'Namespaced' ? [can(kind, ['delete'])] : []),
    ],
    async reconcile(policy, ctx) {
      // Its copy on the other management cluster has taken over.
      if (isMoved(policy)) return;
      checkSpec(policy);
      await run(policy, ctx);
    },
    async finalize(policy, ctx) {
      if (isMoved(policy)) return 'done';
      await run(policy, ctx);
      return touchedKinds(policy).length > 0 ? 'waiting' : 'done';
    },
  });
}
