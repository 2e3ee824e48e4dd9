// An incident's history, which grows by what each decision shows of its node.
import { nameOf, timestamp } from '@deckhands/kit';
import { MAX_ENTRIES, type Incident } from '../api/record.ts';
import { LONE_TIMING, stepOf, type Policy } from '../observe/policy.ts';
import type { Remediation } from '../observe/views.ts';
import type { NodeDecision } from './decision.ts';

type Step = Incident['steps'][number];
type Wait = Incident['waits'][number];

/** What one decision shows of an incident, as though it had begun there. */
export function glimpseOf({ target, wait }: NodeDecision, policy: Policy, now: number): Incident {
  const { name, node, period, own } = target;
  const at = timestamp(now);
  return {
    node: name,
    nodeUid: node?.metadata.uid,
    check: policy.check,
    cause: period?.states[0]?.name ?? 'Unknown',
    startedAt: timestamp(period?.startedAt ?? own[0]?.createdAt ?? now),
    steps: own.slice(-MAX_ENTRIES).map((object) => stepFor(object, policy, at)),
    waits: wait ? [{ reason: wait.reason, message: wait.why, startedAt: at }] : [],
    outcome: 'Ongoing',
  };
}

/** An incident, with a later part of it added. */
export function continued(earlier: Incident, later: Incident, now: number): Incident {
  const at = timestamp(now);
  return {
    ...earlier,
    steps: joinSteps(earlier.steps, later.steps, at).slice(-MAX_ENTRIES),
    waits: joinWaits(earlier.waits, later.waits, at).slice(-MAX_ENTRIES),
    outcome: later.outcome,
    endedAt: later.endedAt,
  };
}

/** An incident once it is over. */
export function ended(incident: Incident, outcome: Incident['outcome'], now: number): Incident {
  const end = { ...incident, steps: [], waits: [], outcome, endedAt: timestamp(now) };
  return continued(incident, end, now);
}

function stepFor(object: Remediation, { steps }: Policy, at: string): Step {
  const { createdAt, timedOutAt } = object;
  const result = resultOf(object, (steps[stepOf(object, steps)] ?? LONE_TIMING).timeoutMs);
  return {
    template: object.template ?? object.kind,
    object: nameOf(object),
    startedAt: timestamp(createdAt),
    endedAt: result === 'Running' ? undefined : timedOutAt ? timestamp(timedOutAt) : at,
    result,
    message: object.resultMessage,
  };
}

/** An object that fails is told to stop, and one that is told to stop fails, so only the time tells them apart. */
function resultOf(
  { succeeded, createdAt, timedOutAt }: Remediation,
  timeoutMs: number,
): Step['result'] {
  if (succeeded) return 'Succeeded';
  if (timedOutAt === undefined) return succeeded === false ? 'Failed' : 'Running';
  return succeeded === false && timedOutAt < createdAt + timeoutMs ? 'Failed' : 'TimedOut';
}

function joinSteps(earlier: readonly Step[], later: readonly Step[], at: string): Step[] {
  const updated = earlier.map((step): Step => {
    const now = later.find((each) => isSameStep(each, step));
    if (!now)
      return step.result === 'Running' ? { ...step, result: 'Withdrawn', endedAt: at } : step;
    const isNews =
      step.result === 'Running' || (now.result === 'Succeeded' && step.result !== now.result);
    return isNews ? now : { ...step, message: now.message };
  });
  return [...updated, ...later.filter((step) => !earlier.some((each) => isSameStep(each, step)))];
}

function isSameStep(a: Step, b: Step): boolean {
  return a.object === b.object && a.startedAt === b.startedAt;
}

function joinWaits(earlier: readonly Wait[], later: readonly Wait[], at: string): Wait[] {
  const last = earlier.at(-1);
  if (!last || last.endedAt) return [...earlier, ...later];
  const [next, ...rest] = later;
  const joined =
    next?.reason === last.reason
      ? [{ ...next, startedAt: last.startedAt }, ...rest]
      : [{ ...last, endedAt: next?.startedAt ?? at }, ...later];
  return [...earlier.slice(0, -1), ...joined];
}
