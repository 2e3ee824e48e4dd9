import { listAt, textAt, valueAt } from '@deckhands/kit';
import { catchingUp, fault, numberAt, type Fault } from './fault.ts';

/**
 * What holds for any object: whether it is going, and whether its status describes its spec.
 * Conditions that nobody reads may be left behind for good, so only those that are read count.
 */
export function lifecycle(object: unknown, isRead: (type: string) => boolean): Fault[] {
  if (textAt(object, ['metadata', 'deletionTimestamp'])) {
    return [fault('Progressing', 'Terminating', 'is being deleted')];
  }
  const generation = numberAt(object, 'metadata', 'generation');
  const conditions = listAt(object, ['status', 'conditions']).filter((condition) =>
    isRead(textAt(condition, ['type']) ?? ''),
  );
  // Argo Rollouts, for one, writes the number as text. Anything else proves nothing.
  const current: unknown[] = [undefined, null, generation, String(generation)];
  const isBehind = [valueAt(object, ['status']), ...conditions].some(
    (part) => !current.includes(valueAt(part, ['observedGeneration'])),
  );
  if (generation === undefined || !isBehind) return [];
  return catchingUp('GenerationNotObserved', 'its status does not describe its latest spec');
}

/** Adds lifecycle faults to a rule's. An object with no status is not also told that it is behind. */
export function withLifecycle(faults: Fault[], stage: readonly Fault[]): Fault[] {
  const isUnreported = faults.some(({ reason }) => reason === 'NoStatus');
  return isUnreported ? faults : [...faults, ...stage];
}
