import { listAt, textAt, valueAt } from '@deckhands/kit';
import { conditionOf, fault, faultIf, notYet, reasonOr, unknown, type Fault } from './fault.ts';

const ORDINARY_WAITS = new Set(['ContainerCreating', 'PodInitializing']);

/** Judges a Pod. */
export function pod(object: unknown): Fault[] {
  const phase = textAt(object, ['status', 'phase']);
  if (phase === 'Succeeded') return [];
  if (phase === 'Failed') {
    const reason = reasonOr(textAt(object, ['status', 'reason']), 'PodFailed');
    return [fault('Available', reason, textAt(object, ['status', 'message']) ?? 'has failed')];
  }
  if (phase === 'Unknown') return [unknown('Available', 'PodUnknown', 'its node is not reporting')];
  if (phase === 'Running' && conditionOf(object, 'Ready')?.status === 'True') return [];

  for (const list of ['initContainerStatuses', 'containerStatuses']) {
    for (const container of listAt(object, ['status', list])) {
      const wait = textAt(container, ['state', 'waiting', 'reason']);
      if (!wait || ORDINARY_WAITS.has(wait)) continue;
      // The kubelet's own message holds the back-off time, which would cost a write at each step.
      const message = `container ${textAt(container, ['name'])} is waiting in ${wait}`;
      return [fault('Available', reasonOr(wait, 'ContainerWaiting'), message)];
    }
  }
  const scheduled = conditionOf(object, 'PodScheduled');
  if (scheduled?.reason === 'Unschedulable')
    return [fault('Available', scheduled.reason, scheduled.message)];
  if (phase === 'Running') return [fault('Available', 'PodNotReady', 'is running but not ready')];
  return notYet('PodStarting', 'is starting');
}

/** Judges a Job. Only one that has finished has shown that it works. */
export function job(object: unknown): Fault[] {
  for (const type of ['Failed', 'FailureTarget']) {
    const failure = faultIf(conditionOf(object, type), 'True', 'Available');
    if (failure.length > 0) return failure;
  }
  if (conditionOf(object, 'Complete')?.status === 'True') return [];
  return isSuspended(object)
    ? [fault('Progressing', 'JobSuspended', 'is suspended')]
    : [fault('Progressing', 'JobRunning', 'has not completed')];
}

/** Judges a CronJob by its last run, once that has ended. */
export function cronJob(object: unknown): Fault[] {
  const scheduled = textAt(object, ['status', 'lastScheduleTime']);
  const succeeded = textAt(object, ['status', 'lastSuccessfulTime']);
  const isRunning = listAt(object, ['status', 'active']).length > 0;
  if (!scheduled || isRunning || isSuspended(object)) return [];
  if (succeeded && Date.parse(succeeded) >= Date.parse(scheduled)) return [];
  return [fault('Degraded', 'LastRunFailed', 'its last run did not succeed')];
}

function isSuspended(object: unknown): boolean {
  return valueAt(object, ['spec', 'suspend']) === true;
}
