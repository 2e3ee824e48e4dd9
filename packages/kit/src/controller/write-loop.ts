// Notices a reconciler that wakes itself for ever, such as by applying a random password.
import { listed } from '../api/text.ts';
import type { Step } from '../cache/tracking.ts';
import { changedFields } from '../patch/changed-fields.ts';
import type { OwnChange } from './own-changes.ts';

const RUNS_IN_A_LOOP = 10;

interface Streak extends OwnChange {
  readonly runs: number;
  readonly fields: readonly string[];
}

/** For each object, how many runs in a row have woken themselves by writing it. */
export class WriteLoop {
  #streaks = new Map<string, Streak>();

  /** Whether the runs have gone round often enough to call it a loop. */
  get isLooping(): boolean {
    return this.#longest() !== undefined;
  }

  /**
   * What to report, if the next run should wait. Every other run goes ahead at once, so that a
   * reconciler which only follows a busy object can show that it comes to rest.
   */
  get reasonToWait(): string | undefined {
    const streak = this.#longest();
    if (!streak || streak.runs % 2 === 1) return undefined;
    const what = streak.fields.length > 0 ? `changes ${listed(streak.fields)} of` : 'writes';
    return `Every run ${what} ${streak.object}, which starts the next run. Make it write the same each time`;
  }

  /** Notes the writes by which a run has woken itself. */
  afterRun(changes: readonly OwnChange[]): void {
    const streaks = changes.map((change): [string, Streak] => {
      const last = this.#streaks.get(change.object);
      const fields = last ? changedFields(last.body, change.body).filter(isOwnField) : [];
      return [change.object, { ...change, fields, runs: (last?.runs ?? 0) + 1 }];
    });
    this.#streaks = new Map(streaks);
  }

  /** Whether a step may be another controller's response to those writes. */
  isEcho(step: Step | undefined): boolean {
    return [...this.#streaks.values()].some(({ uid }) => uid === step?.uid);
  }

  #longest(): Streak | undefined {
    const loops = [...this.#streaks.values()].filter(({ runs }) => runs >= RUNS_IN_A_LOOP);
    return loops.toSorted((a, b) => b.runs - a.runs)[0];
  }
}

/** A patch's guard differs every time. */
function isOwnField(field: string): boolean {
  return field !== 'metadata.resourceVersion';
}
