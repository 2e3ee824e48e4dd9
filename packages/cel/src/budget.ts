import { CelError } from './error.ts';
import { limits } from './limits.ts';

// Evaluation is synchronous and never re-entered, so one counter serves every expression.
let spent = 0;
let isShared = false;

/** Pays for work before it is done. Once the budget is gone, every later charge throws too. */
export function charge(units: number): void {
  spent += units;
  if (spent > limits.cost) {
    throw new CelError('CostExceeded', `evaluation exceeds the cost limit of ${limits.cost}`);
  }
}

/**
 * Gives every evaluation within `work`, which must be synchronous, one budget between them. Use it
 * where the author of the expressions also decides how many there are.
 */
export function onOneBudget<T>(work: () => T): T {
  if (isShared) return work();
  spent = 0;
  isShared = true;
  try {
    return work();
  } finally {
    isShared = false;
  }
}

/** Runs one evaluation, on a fresh budget unless it shares one. */
export function withBudget<T>(evaluate: () => T): T {
  const { stackTraceLimit } = Error;
  // In CEL errors are ordinary values, and a stack trace would make each far dearer than its charge.
  Error.stackTraceLimit = 0;
  if (!isShared) spent = 0;
  let result: T;
  try {
    result = evaluate();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  // `||`, `&&`, `exists` and `all` may have absorbed the overrun, like any other error.
  charge(0);
  return result;
}
