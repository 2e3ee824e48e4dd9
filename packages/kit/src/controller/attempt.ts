import { trusted } from '../api/json.ts';
import { isNotSynced, Unavailable } from '../cache/unavailable.ts';

/** Runs reads, and returns an `Unavailable` instead of throwing it, unless it means "not yet". */
export function attempt<T>(read: () => T): T | Unavailable {
  try {
    const result = read();
    return result instanceof Promise ? trusted(result.catch(asAnswer)) : result;
  } catch (error) {
    return asAnswer(error);
  }
}

function asAnswer(error: unknown): Unavailable {
  if (error instanceof Unavailable && !isNotSynced(error)) return error;
  throw error;
}
