// A NodeAction's status, and its Events on the Node.
import {
  AS_EXPECTED,
  listed,
  nameOf,
  type Context,
  type DraftOf,
  type Identity,
} from '@deckhands/kit';
import { compareText, keyText } from '@deckhands/kit/internal';
import { MAX_BLOCKING_PODS, type BlockingPod, type NodeAction } from '../api/node-action.ts';
import { TERMINATING, type Result } from '../decide/node-action.ts';
import { announce } from './conditions.ts';

/** The context of a run of a NodeAction. */
export type ActionContext = Context<'Ready' | 'Succeeded'>;

/** Reports a result, or else the pods that a drain is waiting for. */
export function reportAction(
  ctx: ActionContext,
  action: DraftOf<NodeAction>,
  node: Identity | undefined,
  state: Result | BlockingPod[],
): void {
  const { status } = action;
  if (Array.isArray(state)) status.blockingPods = inOrder(state).slice(0, MAX_BLOCKING_PODS);
  // After a timeout, the pods that were in the way are the explanation.
  else if (state.reason !== 'TimedOut') status.blockingPods = undefined;

  const pods = status.blockingPods ?? [];
  const stuck = pods.filter(({ reason }) => reason !== TERMINATING);
  const result: Result = Array.isArray(state)
    ? {
        status: 'Unknown',
        reason: stuck[0] ? 'DrainBlocked' : 'Draining',
        message: 'The node is cordoned',
      }
    : state;
  const named = listed((stuck[0] ? stuck : pods).map((pod) => `${keyText(pod)} (${pod.reason})`));
  const message = result.message + (named && `. Pods in the way: ${named}`);
  ctx.conditions.set('Succeeded', result.status, result.reason, message);
  ctx.conditions.set('Ready', true, AS_EXPECTED);

  if (!node || result.reason === 'Held') return;
  const type = result.status === false || stuck[0] ? 'Warning' : 'Normal';
  // Pods leave one by one, and that is no news.
  const text = `${nameOf(action)}: ${result.reason === 'Draining' ? result.message : message}`;
  announce(ctx, { type, reason: result.reason, message: text, about: node, standing: true });
}

function inOrder(pods: readonly BlockingPod[]): BlockingPod[] {
  return pods.toSorted((a, b) => compareText(keyText(a), keyText(b)));
}
