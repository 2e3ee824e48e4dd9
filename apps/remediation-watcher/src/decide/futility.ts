// Valid checks that can never act. Each would look like a check with nothing to do.
import { quoted, scaled } from '@deckhands/kit';
import { MAX_IN_FLIGHT } from '../api/names.ts';
import type { Problem } from '../api/reasons.ts';
import type { Observed } from '../observe/observe.ts';
import type { Pool } from './decision.ts';

const STATUSES = ['True', 'False', 'Unknown'];

/** Why a check, or one of its conditions, could not lead to a remediation whichever node failed. */
export function futilityOf({ observed, minimum }: Pool): Problem | undefined {
  const { nodes, policy } = observed;
  const { threshold, maxInFlight } = policy;
  if (nodes.length === 0)
    return { reason: 'NoNodesSelected', message: 'The selector matches no node' };
  const mistake = mistakeInConditions(observed);
  if (mistake) return { reason: 'ConditionNeverMatches', message: mistake };
  if (minimum >= nodes.length) {
    const message = `${threshold.field} ${threshold.amount} needs ${minimum} healthy nodes of ${nodes.length}, so none can be remediated`;
    return { reason: 'ThresholdUnreachable', message };
  }
  if (maxInFlight === undefined || scaled(maxInFlight, nodes.length) > 0) return undefined;
  const message = `${MAX_IN_FLIGHT} is ${maxInFlight}, so no node can be remediated`;
  return { reason: 'ThresholdUnreachable', message };
}

/** A type that no node has is no mistake, since some agents set a condition only when it is bad. */
function mistakeInConditions({ policy, nodes, suspects }: Observed): string | undefined {
  if (policy.unhealthy.length === 0) return 'unhealthyConditions is empty';
  // One node shows how the pool's agents spell things.
  const reported = (suspects[0] ?? nodes[0])?.conditions ?? [];
  for (const { type, status } of policy.unhealthy) {
    const like =
      reported.find((each) => each.type === type) ??
      reported.find((each) => each.type.toLowerCase() === type.toLowerCase());
    if (like && like.type !== type) {
      return `unhealthyConditions has the type ${quoted(type)}, but nodes report ${quoted(like.type)}`;
    }
    if (!STATUSES.includes(status) && STATUSES.includes(like?.status ?? 'True')) {
      return `unhealthyConditions has the status ${quoted(status)} for ${quoted(type)}, but nodes report "True", "False" or "Unknown"`;
    }
  }
  return undefined;
}
