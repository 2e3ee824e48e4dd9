import { ASPECTS, valueAt } from '@deckhands/kit';
import { isList, isRecord } from '@deckhands/kit/internal';
import { conditionOf, faultIf, faultOrUnknown, unknown, unreported, type Fault } from './fault.ts';

/** The conditions that {@link standardConditions} reads. */
export const STANDARD_TYPES = ['Ready', ...ASPECTS, 'Reconciling', 'Stalled'];

// Kinds modelled on Deployment leave Progressing True, with these reasons, when they have finished.
const FINISHED = new Set(['NewReplicaSetAvailable', 'NewReplicationControllerAvailable']);

const NO_SIGNAL = 'has no Ready or Available condition, so its source needs rules';

/** Whether anything has written a status, beyond the generation that a CRD may default. */
export function hasStatus(object: unknown): boolean {
  const status = valueAt(object, ['status']);
  if (!isRecord(status)) return false;
  return Object.entries(status).some(
    ([field, value]) => field !== 'observedGeneration' && !(isList(value) && value.length === 0),
  );
}

/** Judges any object by the conditions of Kubernetes, kstatus and OpenShift. */
export function standardConditions(object: unknown): Fault[] {
  if (!hasStatus(object)) return unreported();
  const [ready, available, progressing, degraded, upgradeable, reconciling, stalled] =
    STANDARD_TYPES.map((type) => conditionOf(object, type));
  const works = available ?? ready;
  const faults = [
    ...faultOrUnknown(works, 'False', 'Available'),
    ...(FINISHED.has(progressing?.reason ?? '')
      ? []
      : faultOrUnknown(progressing, 'True', 'Progressing')),
    ...faultOrUnknown(reconciling, 'True', 'Progressing'),
    ...(progressing?.reason === 'ProgressDeadlineExceeded'
      ? faultIf(progressing, 'False', 'Degraded')
      : []),
    ...faultOrUnknown(degraded, 'True', 'Degraded'),
    ...faultOrUnknown(stalled, 'True', 'Degraded'),
  ];
  if (!works) faults.push(unknown('Available', 'NoHealthSignal', NO_SIGNAL));
  // Such as an aggregate whose problem is still within its inertia.
  if (faults.every((each) => each.unknown))
    faults.push(...faultIf(available && ready, 'False', 'Degraded'));
  if (faults.length === 0) faults.push(...faultIf(ready, 'Unknown', 'Degraded'));
  return [...faults, ...faultOrUnknown(upgradeable, 'False', 'Upgradeable')];
}
