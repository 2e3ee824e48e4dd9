// What holds for an object of any kind: it may be going, behind its spec, or suspended.
import { underway, type Fault } from './fault.ts';
import type { Subject } from './subject.ts';
import { lag, type Family } from './vocabulary.ts';
import { meaningOf } from './words.ts';

/** Whether an object says, in one of the usual ways, that it has been told to rest. */
export function saysSuspended(it: Subject): boolean {
  return (
    ['suspend', 'suspended', 'paused', 'pause'].some((field) => it.at(`spec.${field}`) === true) ||
    ['Paused', 'Suspended'].some((type) => it.is(type)) ||
    ['phase', 'state'].some((field) => meaningOf(it.text(`status.${field}`) ?? '') === 'pause')
  );
}

/** Adds to a rule's faults. An object with no status is not also told that it is behind. */
export function withLifecycle<F extends Fault>(
  it: Subject,
  family: Family,
  faults: readonly F[],
): (F | Fault)[] {
  if (faults.some(({ reason }) => reason === 'NoStatus')) return [...faults];
  if (it.text('metadata.deletionTimestamp')) {
    const own = faults.filter(
      ({ reason }) => reason !== 'GenerationNotObserved' && reason !== 'SourceStale',
    );
    return [...own, ...underway('Terminating', 'is being deleted')];
  }
  const observed = family.observedGeneration
    ? family.observedGeneration(it)
    : it.at('status.observedGeneration');
  return [...faults, ...lag(it, observed)];
}

/** Whether a fault says no more than that nobody works on the object. A known failure says more. */
export function comesOfSuspension({ type, reason, ifItLasts }: Fault): boolean {
  return ifItLasts === true || (type !== 'Progressing' && meaningOf(reason) === 'pause');
}
