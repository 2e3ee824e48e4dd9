import { can, controller, NamespaceNames } from '@deckhands/kit';
import { CustomResourceDefinition, ValidatingAdmissionPolicy } from '@deckhands/kit/kinds';
import { act } from './act/index.ts';
import type { Outcome } from './act/outcome.ts';
import { finishDeletion } from './act/own-finalizer.ts';
import { CONDITIONS, DeletionGuard, type GuardContext, type GuardDraft } from './api/guard.ts';
import { decide } from './decide/index.ts';
import { DenyPolicy, ReleasePolicies } from './observe/admission-policy.ts';
import { observe } from './observe/index.ts';
import type { Observed } from './observe/observed.ts';
import { Guards } from './observe/views.ts';
import { report } from './report/index.ts';

const READ = ['get', 'list', 'watch'] as const;

/** Looks after each guard's targets. */
export const guards = controller(DeletionGuard, {
  conditions: CONDITIONS,
  reads: [Guards, NamespaceNames, ...DenyPolicy],
  rights: [
    can(CustomResourceDefinition, READ),
    ...ReleasePolicies.map(({ within }) => can(ValidatingAdmissionPolicy, READ, within)),
  ],
  plannable: true,

  async reconcile(draft, ctx) {
    await run(draft, ctx);
  },

  async finalize(draft, ctx) {
    const [observed, outcomes] = await run(draft, ctx);
    return finishDeletion(ctx, draft, observed, outcomes);
  },
});

async function run(draft: GuardDraft, ctx: GuardContext): Promise<[Observed, Outcome[]]> {
  const observed = await observe(ctx, draft, ctx);
  const decision = decide(observed, ctx.now, ctx.operatorNamespace);
  const outcomes = await act(ctx, draft, observed, decision);
  report(ctx, draft, observed, outcomes);
  return [observed, outcomes];
}
