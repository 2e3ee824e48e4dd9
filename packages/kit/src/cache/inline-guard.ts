import { ensure } from '../api/collections.ts';
import { RunTracker, type Tracker } from './tracking.ts';

/** A view's function or a source, for which a run had to wait. */
interface Wait {
  readonly declaration: object;
  readonly run: Tracker;
  /** How many runs in a row have each waited for a new one like it. */
  readonly runs: number;
}

/** Two runs may differ because the spec has changed in between. */
const MOST_RUNS = 2;

/**
 * Stops a reader that declares a view or a source anew on each run. That reader would wait for it,
 * be woken, and wait for the next one, for ever.
 */
export class InlineGuard {
  readonly #waits = new WeakMap<object, Map<string, Wait>>();

  /** Notes a read. A declaration that comes back in a later run is not made anew. */
  noteRead(declaration: object, run: Tracker | undefined): void {
    const waits = run instanceof RunTracker ? this.#waits.get(run.reader) : undefined;
    for (const [likeness, wait] of waits ?? []) {
      if (wait.declaration === declaration && wait.run !== run) waits?.delete(likeness);
    }
  }

  /** Notes that a run waits for something new, and answers whether its reader always does. */
  isInline(declaration: object, likeness: string, run: Tracker | undefined): boolean {
    if (!(run instanceof RunTracker)) return false;
    const waits = ensure(this.#waits, run.reader, () => new Map<string, Wait>());
    const last = waits.get(likeness);
    const runs = (last?.runs ?? 0) + (last?.run === run ? 0 : 1);
    waits.set(likeness, { declaration, run, runs });
    return runs > MOST_RUNS;
  }
}
