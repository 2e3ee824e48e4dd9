// Carries out a decision. Nodes are worked on side by side, and each fails alone.
import {
  can,
  mapEach,
  messageOf,
  setAnnotation,
  Unconfirmed,
  withRuleToAdd,
  type KubeObject,
  type Right,
} from '@deckhands/kit';
import { isNotSynced } from '@deckhands/kit/internal';
import { ClusterRoleBinding, Lease, Node } from '@deckhands/kit/kinds';
import { NHC_BINDING, OLD_FLAG } from '../api/names.ts';
import type { Action } from '../decide/decision.ts';
import type { Settings } from '../observe/observe.ts';
import { Machine } from '../observe/openshift.ts';
import { checkOwning } from '../observe/views.ts';
import { holdLease } from './lease.ts';
import { Postponed, type Outcome } from './outcome.ts';
import { needsNoRemediation, poolPremise, type Run } from './premises.ts';
import { asOwner } from './remediation-object.ts';
import { start } from './start.ts';

/** What a check needs, beyond the views that it always reads and the rights that remediators grant. */
export function rightsFor({ leaseNamespace: namespace }: Settings): Right[] {
  return [
    can(Node, ['patch']),
    can(Lease, ['get', 'list', 'watch', 'create', 'patch', 'delete'], { namespace }),
    can(ClusterRoleBinding, ['get', 'list', 'watch'], { name: NHC_BINDING }),
    can(Machine, ['get']),
  ];
}

const NODES_AT_ONCE = 16;

/** Does what was decided, and gives an outcome for each action. */
export async function act(parts: Omit<Run, 'poolAllows'>): Promise<Outcome[]> {
  const run = { ...parts, poolAllows: poolPremise(parts) };
  const outcomes = await mapEach(
    run.decision.byNode.filter(({ actions }) => actions.length > 0),
    // One at a time, since two may touch one object. One that fails does not stop the rest.
    ({ node, actions }) => mapEach(actions, (action) => attempt(run, node, action), 1),
    NODES_AT_ONCE,
  );
  return outcomes.flat();
}

async function attempt(run: Run, node: string, action: Action): Promise<Outcome> {
  try {
    return { node, action, result: (await perform(run, action)) === 'gone' ? 'gone' : 'done' };
  } catch (error) {
    const isPostponed =
      error instanceof Postponed ||
      isNotSynced(error) ||
      (error instanceof Unconfirmed && error.outcome === 'refuted');
    const verbs = /cannot (\w+) resource/.exec(messageOf(error))?.slice(1) ?? [];
    const message = withRuleToAdd(error, verbs);
    return { node, action, result: isPostponed ? 'postponed' : 'failed', message };
  }
}

async function perform(run: Run, action: Action): Promise<unknown> {
  const { ctx } = run;
  const { because } = action;
  switch (action.type) {
    case 'start':
      return start(run, action);
    case 'holdLease':
      return holdLease(run, action, { because });
    case 'releaseLease': {
      // A takeover keeps the uid, so only the version shows that the lease is still ours.
      const { resourceVersion } = action.lease.metadata;
      return ctx.delete(action.lease, { because, resourceVersion, owned: false });
    }
    case 'annotate': {
      const { object, key, value } = action;
      return ctx.edit(object, (draft) => setAnnotation(draft, key, value), { because });
    }
    case 'flagOld':
      return ctx.edit(action.object, (old) => setAnnotation(old, OLD_FLAG, 'flagon'), { because });
    case 'adopt':
      return ctx.edit(action.object, (orphan) => adopt(run, orphan), {
        because,
        given: [ctx.unedited],
      });
    case 'remove': {
      const given = [needsNoRemediation(run, action), ctx.unedited];
      // The decision knows that it is the check's, which the kit would have to ask the server.
      return ctx.delete(action.object, { because, given, owned: false });
    }
  }
}

function adopt({ check }: Run, orphan: KubeObject): void {
  if (checkOwning(orphan)) throw new Postponed('a check has just adopted its remediation');
  orphan.metadata.ownerReferences = [asOwner(check), ...(orphan.metadata.ownerReferences ?? [])];
}
