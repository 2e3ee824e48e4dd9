// From an object's faults to one answer.
import type { Fault } from './fault.ts';

/** An object's health in one word. */
export type State =
  | 'Healthy'
  | 'Progressing'
  | 'Degraded'
  | 'Unavailable'
  | 'Suspended'
  | 'Unknown';

/** The health of one object. It does not depend on the time. */
export interface Verdict<F extends Fault = Fault> {
  readonly state: State;
  /** True if it is available, and neither degraded nor progressing. */
  readonly ready: 'True' | 'False' | 'Unknown';
  readonly reason: string;
  readonly message: string;
  /** It has been told to rest, even if `state` tells of a failure. */
  readonly suspended: boolean;
  readonly faults: readonly F[];
}

const HEALTHY = { state: 'Healthy', reason: 'AsExpected', message: 'is healthy' } as const;
const SUSPENDED = { state: 'Suspended', reason: 'Suspended', message: 'is suspended' } as const;

/** Explains an object by its worst fault. A known one outranks an unknown one. */
export function verdictOf<F extends Fault>(faults: readonly F[], suspended: boolean): Verdict<F> {
  const [worst] = faults
    .filter(({ type }) => type !== 'Upgradeable')
    .toSorted((a, b) => rank(a) - rank(b));
  if (!worst) return { ...(suspended ? SUSPENDED : HEALTHY), ready: 'True', suspended, faults };
  const { reason, message } = worst;
  const found = stateOf(worst, faults);
  const state = suspended && (found === 'Progressing' || found === 'Unknown') ? 'Suspended' : found;
  return { state, ready: worst.unknown ? 'Unknown' : 'False', reason, message, suspended, faults };
}

function rank({ type, unknown, ifItLasts }: Fault): number {
  if (unknown) return 4;
  return ifItLasts ? 3 : ['Available', 'Degraded', 'Progressing'].indexOf(type);
}

function stateOf(worst: Fault, faults: readonly Fault[]): State {
  if (worst.unknown) return 'Unknown';
  const isOnItsWay = faults.some(
    ({ type, reason }) => type === 'Progressing' && reason === worst.reason,
  );
  if (isOnItsWay || worst.ifItLasts) return 'Progressing';
  return worst.type === 'Available' ? 'Unavailable' : 'Degraded';
}
