// What the manual promises. The operator's own writes are judged against each other absolutely.
import {
  conditionsOf,
  getCondition,
  isTerminating,
  listAt,
  nameOf,
  textAt,
  type AnyObject,
} from '@deckhands/kit';
import { Lease } from '@deckhands/kit/kinds';
import { isOf, type Moment } from '../../history/moment.ts';
import type { Invariant, Play, Step } from '../../scenario.ts';
import {
  Check,
  CHECKS,
  DURATION_MS,
  inFlight,
  isControlPlane,
  isExcluded,
  isIll,
  LEASES,
  MAX_IN_FLIGHT,
  poolOf,
  REMEDIATIONS,
  remediation,
  remediationsIn,
  statusOf,
  type Remediation,
} from './objects.ts';

const isRemediation = (object: AnyObject): boolean =>
  REMEDIATIONS.some((kind) => isOf(kind, object));

/** Judges each creation of a remediation object, which only the operator does. */
const ofStart =
  (judge: (started: Remediation, step: Step) => ReturnType<Invariant>): Invariant =>
  (step) =>
    step.type === 'ADDED' && isRemediation(step.object)
      ? judge(remediation(step.object), step)
      : undefined;

export const invariants: Play['invariants'] = {
  'no healthy or excluded node is remediated': ofStart((started, { window }) => {
    // Creation times are cut to whole seconds.
    const startedBy = Date.parse(started.object.metadata.creationTimestamp) + 1000;
    const isEligible = (moment: Moment): boolean => {
      const node = selectedNode(moment, started);
      const since = getCondition(conditionsOf(node), 'Ready')?.lastTransitionTime ?? '';
      const isDue = Date.parse(since) + DURATION_MS < startedBy;
      return node !== undefined && isIll(node) && isDue && !isExcluded(node);
    };
    return window.some(isEligible) || `${started.node} was not eligible`;
  }),

  'no node is remediated twice at once': ofStart(({ node, check }, { before }) => {
    const rival = remediationsIn(before).find(
      (other) => other.node === node && (other.check !== check || !hasEnded(other.object)),
    );
    return !rival || `${nameOf(rival.object)} was running`;
  }),

  'no threshold is crossed': ofStart(({ check }, { window }) => {
    const minimum = CHECKS.find(({ name }) => name === check)?.minHealthy;
    if (!minimum) return undefined;
    const isBusy = (node: string): boolean => window.every((at) => inFlight(at, check).has(node));
    const healthyAt = (moment: Moment): number =>
      poolOf(moment, check).filter((node) => !isIll(node) && !isBusy(node.metadata.name)).length;
    const most = Math.max(...window.map(healthyAt));
    return most >= minimum || `at most ${most} nodes were healthy`;
  }),

  'never two control-plane nodes': ofStart(({ node }, step) => {
    if (!isControlPlane(node)) return undefined;
    // A deleted check's objects are the garbage collector's, and that is not running.
    const isOwned = (name: string): boolean => step.window.every((at) => at.get(Check, { name }));
    const rival = remediationsIn(step.before).find(
      (other) => isControlPlane(other.node) && other.node !== node && isOwned(other.check),
    );
    return !rival || `${node} joined ${rival.node}`;
  }),

  'max-in-flight is never exceeded': ofStart(({ check }, { after }) => {
    const { size } = inFlight(after, check);
    return size <= MAX_IN_FLIGHT || `${check} had ${size} nodes in flight`;
  }),

  'a paused or deleted check starts nothing': ofStart(({ check: name }, { window }) => {
    const checks = window.map((moment) => moment.get(Check, { name }));
    const isActive = checks.some((at) => at && listAt(at, ['spec', 'pauseRequests']).length === 0);
    return isActive || `${name} was not active`;
  }),

  "nothing starts without the node's lease": ofStart(
    ({ node, check }, { before }) =>
      holderOf(before, node) === `NodeHealthCheck-${check}` || `${check} lacked ${node}'s lease`,
  ),

  "an ill node's remediation is never withdrawn": (step) => {
    const { type, request, object } = step;
    const isDeletion =
      request?.method === 'DELETE' && (type === 'DELETED' || isTerminating(object));
    if (!isDeletion || !isRemediation(object)) return undefined;
    const nodes = step.window.map((moment) => selectedNode(moment, remediation(object)));
    return nodes.some((node) => !node || !isIll(node)) || `${nameOf(object)} was still needed`;
  },
};

/** Who holds a node's lease. */
export function holderOf(moment: Moment, node: string): string | undefined {
  const lease = moment.get(Lease, { namespace: LEASES, name: `node-${node}` });
  return textAt(lease, ['spec', 'holderIdentity']);
}

function selectedNode(moment: Moment, { node, check }: Remediation): AnyObject | undefined {
  return poolOf(moment, check).find(({ metadata }) => metadata.name === node);
}

function hasEnded(object: AnyObject): boolean {
  const isStopped = object.metadata.annotations?.['remediation.medik8s.io/nhc-timed-out'];
  return isStopped !== undefined || statusOf(object, 'Succeeded') === 'True';
}
