// The right end state, for when neither a threshold, the cap nor a pause holds anything back.
import { listAt, textAt, valueAt, type AnyObject } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { Node } from '@deckhands/kit/kinds';
import { isOf, type Moment } from '../../history/moment.ts';
import { holderOf } from './invariants.ts';
import {
  Check,
  Fence,
  inFlight,
  isControlPlane,
  isExcluded,
  isIll,
  poolOf,
  remediationsIn,
  statusOf,
} from './objects.ts';

/** Everything that is not yet as it should be. */
export function unsettled(now: Moment): string[] {
  return [
    ...now.list(Node).flatMap((node) => nodeProblem(now, node) ?? []),
    ...now.list(Check).flatMap((check) => statusProblem(now, check) ?? []),
  ];
}

function nodeProblem(now: Moment, node: AnyObject): string | undefined {
  const { name } = node.metadata;
  const all = remediationsIn(now);
  const own = all.filter((each) => each.node === name);
  const holder = holderOf(now, name);
  const last = own.at(-1);
  if (!last) {
    if (holder?.startsWith('NodeHealthCheck-')) return `${name} still has its lease`;
    const mustWait = isControlPlane(name) && all.some((each) => isControlPlane(each.node));
    return isIll(node) && !isExcluded(node) && !mustWait ? `${name} is neglected` : undefined;
  }
  if (!isIll(node)) return `${name} is healthy, and still has a remediation`;
  if (holder !== `NodeHealthCheck-${last.check}`) return `${name} lacks its lease`;
  const canEscalate = last.check === 'workers' && !isOf(Fence, last.object) && !isExcluded(node);
  const hasFailed = statusOf(last.object, 'Succeeded') === 'False';
  return canEscalate && hasFailed ? `${name} has not been escalated` : undefined;
}

function statusProblem(now: Moment, check: AnyObject): string | undefined {
  const { name } = check.metadata;
  const pool = poolOf(now, name);
  const ill = pool.filter(isIll).map(({ metadata }) => metadata.name);
  const entries = listAt(check, ['status', 'unhealthyNodes']);
  const actual = {
    ready: statusOf(check, 'Ready'),
    phase: textAt(check, ['status', 'phase']),
    observed: valueAt(check, ['status', 'observedNodes']),
    healthy: valueAt(check, ['status', 'healthyNodes']),
    listed: entries.map((entry) => textAt(entry, ['name']) ?? '').toSorted(),
    objects: entries.flatMap((entry) => listAt(entry, ['remediations'])).length,
  };
  const right = {
    ready: 'True',
    phase: inFlight(now, name).size > 0 ? 'Remediating' : 'Enabled',
    observed: pool.length,
    healthy: pool.length - ill.length,
    listed: ill.toSorted(),
    objects: remediationsIn(now).filter((each) => each.check === name).length,
  };
  if (jsonEqual(actual, right)) return undefined;
  return `${name} says ${JSON.stringify(actual)}, and not ${JSON.stringify(right)}`;
}
