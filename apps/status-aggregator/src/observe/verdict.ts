// The health of one object, by the built-in rules.
import { judge, unknown, type Fault as HealthFault } from '@deckhands/health';
import { ASPECTS, conditionsOf, getCondition, textAt, type Reference } from '@deckhands/kit';
import { explainPod, podsOf, type OwnPods } from './causes.ts';
import type { Outlook } from './pod-trouble.ts';

/** Something that is wrong with one object. A source's rule may give it an inertia of its own. */
export type Fault = HealthFault & { readonly inertiaMs?: number | undefined };

/** The health of one object. It does not depend on the time, so lasts as long as the object. */
export interface Verdict {
  readonly faults: readonly Fault[];
  /** It has been told to rest. */
  readonly suspended?: boolean | undefined;
  /** Whether it could mend by itself. Default: it could. */
  readonly outlook?: Outlook | undefined;
  /** Where the cause of its faults may be found. */
  readonly pods?: OwnPods | undefined;
  /** The source's filter leaves it out. */
  readonly isExcluded?: boolean;
  /** When `maxAge` will have passed. */
  readonly staleAt?: number | undefined;
  /** An expression ran out of budget, as it probably would on the other objects. */
  readonly isTooCostly?: boolean;
}

/** While one of these holds, the rest of a status describes something else than the spec. */
const IN_FLUX = new Set(['NoStatus', 'GenerationNotObserved', 'SourceStale', 'Terminating']);
const GIVING_UP = new Set(['ProgressDeadlineExceeded', 'RolloutAborted', 'ClaimLost']);
const RUNS_ONCE = new Set(['Pod', 'Workflow', 'AnalysisRun']);

/** Judges an object. `expectsStatus` is false if its kind has no status subresource. */
export function builtInVerdict(object: Reference, expectsStatus: boolean): Verdict {
  const { ready, faults, suspended } = judge(object, { expectsStatus });
  if (ready === 'True' || faults.some(({ reason }) => IN_FLUX.has(reason))) {
    return { faults, suspended };
  }
  const outlook = hasGivenUp(object, faults) ? 'hopeless' : undefined;
  return explainPod(object, { faults, suspended, outlook, pods: podsOf(object) });
}

function hasGivenUp(object: Reference, faults: readonly Fault[]): boolean {
  const isJob = object.apiVersion === 'batch/v1' && object.kind === 'Job';
  return (
    faults.some(({ type, reason }) => GIVING_UP.has(reason) || (isJob && type === 'Available')) ||
    (RUNS_ONCE.has(object.kind) && textAt(object, ['status', 'phase']) === 'Failed') ||
    getCondition(conditionsOf(object), 'Stalled')?.status === 'True'
  );
}

/** Says nothing can be told about an object. */
export function unjudged(reason: string, message: string): Fault[] {
  return ASPECTS.map((type) => unknown(type, reason, message));
}

/** Says that something which should be there is not. */
export function missing(message: string): Fault[] {
  return [
    { type: 'Available', reason: 'SourceMissing', message },
    { type: 'Degraded', reason: 'SourceMissing', message },
  ];
}
