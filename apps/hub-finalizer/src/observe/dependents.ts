// What the entries of a guard select for one target, put together.
import type { SeenObject } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import type { Dependent, Dependents, Entry } from './observed.ts';

/** What one entry selects. With a problem, it may select more than `objects`. */
export interface Selection {
  readonly entry: Entry;
  readonly objects: readonly SeenObject[];
  readonly problem?: Problem | undefined;
}

/** An object that several entries select goes in its lowest wave, where Delete prevails. */
export function dependentsIn(selections: readonly Selection[]): Dependents {
  const deletes = ({ entry }: Selection): number => Number(entry.policy === 'Delete');
  const ordered = selections.toSorted(
    (a, b) => a.entry.wave - b.entry.wave || deletes(b) - deletes(a),
  );
  const byUid = new Map<string, Dependent>();
  for (const { entry, objects } of ordered) {
    for (const object of objects) {
      if (!byUid.has(object.metadata.uid)) byUid.set(object.metadata.uid, { object, entry });
    }
  }
  return {
    remaining: [...byUid.values()],
    wave: ordered.find(({ objects, problem }) => objects.length > 0 || problem)?.entry.wave,
    problem: ordered.find(({ problem }) => problem)?.problem,
  };
}
