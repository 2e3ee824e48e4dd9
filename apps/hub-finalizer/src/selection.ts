// Which objects a guard looks after: those that it selects, and those that it has left something on.
import type { Problem } from './api.ts';
import type { Observed } from './views.ts';

const MAX_TARGETS = 10_000;

/** An object that a guard must look after, or let go of. */
export interface Target {
  readonly object: Observed;
  readonly isSelected: boolean;
  /** Why it only may be selected. That is enough to hold it, and not to delete anything for it. */
  readonly doubt?: Problem;
}

/** A guard's targets, and what limits them. */
export interface Targets {
  readonly targets: readonly Target[];
  readonly problem?: Problem | undefined;
}

/**
 * Joins what a guard has marked with what it selects, or with why that is not known. A guard with
 * a problem keeps what it holds, and takes on nothing new.
 */
export function targetsAmong(
  marked: readonly Observed[],
  selected: readonly Observed[] | Problem,
  clash?: Problem,
): Targets {
  if ('reason' in selected) {
    const targets = marked.map((object) => ({ object, isSelected: true, doubt: selected }));
    return { targets, problem: selected };
  }
  const problem = clash ?? excessOf(selected.length);
  const chosen = new Set(selected.map(({ metadata }) => metadata.uid));
  const isChosen = ({ metadata }: Observed): boolean => chosen.has(metadata.uid);
  const objects = problem ? marked : [...selected, ...marked.filter((each) => !isChosen(each))];
  return { targets: objects.map((object) => ({ object, isSelected: isChosen(object) })), problem };
}

function excessOf(count: number): Problem | undefined {
  if (count <= MAX_TARGETS) return undefined;
  const message = `spec.target.selector: it selects more than ${MAX_TARGETS} objects. Narrow it`;
  return { reason: 'TooManyTargets', message };
}
