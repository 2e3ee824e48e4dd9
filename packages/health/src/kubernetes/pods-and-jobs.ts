import { degraded, down, notYet, reasonOr, unclear, underway, type Fault } from '../fault.ts';
import { textAt, type Subject } from '../subject.ts';
import { faultIf } from '../vocabulary.ts';

const ORDINARY_WAITS = new Set(['ContainerCreating', 'PodInitializing']);

/** Judges a Pod. */
export function pod(it: Subject): Fault[] {
  const phase = it.text('status.phase');
  if (phase === 'Succeeded') return [];
  if (phase === 'Failed') {
    const reason = reasonOr(it.text('status.reason'), 'PodFailed');
    return down(reason, it.text('status.message') ?? 'has failed');
  }
  if (phase === 'Unknown') return unclear('PodUnknown', 'its node is not reporting');
  if (phase === 'Running' && it.condition('Ready')?.status === 'True') return [];

  for (const list of ['initContainerStatuses', 'containerStatuses']) {
    for (const container of it.list(`status.${list}`)) {
      const wait = textAt(container, 'state', 'waiting', 'reason');
      if (!wait || ORDINARY_WAITS.has(wait)) continue;
      // The kubelet's own message holds the back-off time, which would cost a write at each step.
      const message = `container ${textAt(container, 'name')} is waiting in ${wait}`;
      return down(reasonOr(wait, 'ContainerWaiting'), message);
    }
  }
  const scheduled = it.condition('PodScheduled');
  if (scheduled?.reason === 'Unschedulable') return down(scheduled.reason, scheduled.message);
  if (scheduled?.reason === 'SchedulingGated') return underway(scheduled.reason, scheduled.message);
  if (phase === 'Running') return down('PodNotReady', 'is running but not ready');
  return notYet('PodStarting', 'is starting');
}

/** Judges a Job. Only one that has finished has shown that it works. */
export function job(it: Subject): Fault[] {
  for (const type of ['Failed', 'FailureTarget']) {
    const failure = faultIf(it.condition(type), 'True', down);
    if (failure.length > 0) return failure;
  }
  if (it.condition('Complete')?.status === 'True') return [];
  return isSuspended(it)
    ? underway('JobSuspended', 'is suspended')
    : underway('JobRunning', 'has not completed');
}

/** Judges a CronJob by its last run, once that has ended. */
export function cronJob(it: Subject): Fault[] {
  const scheduled = it.text('status.lastScheduleTime');
  const succeeded = it.text('status.lastSuccessfulTime');
  const isRunning = it.list('status.active').length > 0;
  if (!scheduled || isRunning || isSuspended(it)) return [];
  if (succeeded && Date.parse(succeeded) >= Date.parse(scheduled)) return [];
  return degraded('LastRunFailed', 'its last run did not succeed');
}

function isSuspended(it: Subject): boolean {
  return it.at('spec.suspend') === true;
}
