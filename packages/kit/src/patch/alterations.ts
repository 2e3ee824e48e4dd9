import { entry, jsonEqual, setValueAt, thaw, valueAt } from '../api/json.ts';
import type { KubeObject } from '../api/object.ts';
import { SERVER_FIELDS } from './guarded-write.ts';
import { isPlain } from './merge-patch.ts';

interface Alteration {
  readonly path: readonly string[];
  readonly sent: unknown;
  readonly stored: unknown;
}

/**
 * What the server made of one writer's values as it stored them: defaults added, empty or unknown
 * fields dropped, quantities rewritten. None of that is another writer's work.
 */
export class Alterations {
  readonly #byPath = new Map<string, Alteration>();

  /** Compares a guarded write with its response. The guard shows that nobody else came between. */
  note(sent: unknown, stored: unknown, path: readonly string[] = []): void {
    if (path.length === 2 && path[0] === 'metadata' && SERVER_FIELDS.has(path[1])) return;
    if (path.length > 1 && jsonEqual(sent, stored)) return;
    const [ours, theirs] = [sent ?? {}, stored ?? {}];
    if (isPlain(ours) && isPlain(theirs)) {
      for (const key of Object.keys({ ...ours, ...theirs })) {
        this.note(entry(ours, key), entry(theirs, key), [...path, key]);
      }
    } else if (!jsonEqual(sent, stored)) {
      this.#byPath.set(JSON.stringify(path), thaw<Alteration>({ path, sent, stored }));
    }
  }

  /** `latest` with our values as `saved` has them, where only the server has altered them since. */
  undoneIn<T extends KubeObject>(latest: T, saved: T): T {
    let undone: T | undefined;
    for (const { path, sent, stored } of this.#byPath.values()) {
      if (jsonEqual(valueAt(saved, path), sent) && jsonEqual(valueAt(latest, path), stored)) {
        setValueAt((undone ??= thaw<T>(latest)), path, sent);
      }
    }
    return undone ?? latest;
  }
}
