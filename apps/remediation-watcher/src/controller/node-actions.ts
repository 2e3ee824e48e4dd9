import {
  AS_EXPECTED,
  can,
  conditionsOf,
  controller,
  getCondition,
  type Controller,
  type Finalized,
} from '@deckhands/kit';
import { drain, liftCordon } from '../act/node-action.ts';
import { NodeAction, NodeActionTemplate, UNCORDON } from '../api/node-action.ts';
import { drainOf, whyNotToAct } from '../decide/node-action.ts';
import { observeAction, readPods } from '../observe/node-action.ts';
import { Nodes, remediationFields } from '../observe/views.ts';
import { reportAction } from '../report/node-action.ts';

/** The remediator that is built in. */
export const nodeActions: Controller = controller(NodeAction, {
  conditions: ['Ready', 'Succeeded'],
  keepsCondition: (type, action) => type === 'Succeeded' && hasResult(action),
  // The rights to pods, to delete Nodes and to read templates are the user's to grant.
  rights: [can(NodeAction, ['create', 'delete']), can(NodeActionTemplate, [])],
  finalizer: UNCORDON,
  plannable: true,
  async reconcile(action, ctx) {
    if (hasResult(action)) return ctx.conditions.set('Ready', true, AS_EXPECTED);
    // Wakes an action that is held, when its node changes.
    ctx.get(Nodes, remediationFields(action).node);
    const observed = await observeAction(ctx, action);
    const { found, node } = observed;
    const stop = whyNotToAct(observed);
    if (stop || !found) return reportAction(ctx, action, found, stop ?? []);
    const pods = drainOf(action.spec, await readPods(ctx, node), Date.now());
    reportAction(ctx, action, found, await drain(ctx, action, found, pods));
  },
  async finalize(action, ctx): Promise<Finalized> {
    await liftCordon(ctx, action);
    return 'done';
  },
});

function hasResult(action: object): boolean {
  return (getCondition(conditionsOf(action), 'Succeeded')?.status ?? 'Unknown') !== 'Unknown';
}
