import { ensure } from '../api/collections.ts';
import { messageOf } from '../api/text.ts';
import { Topic, Topics, type Tracker, type Wake } from './tracking.ts';
import { Unavailable } from './unavailable.ts';
import type { Cell, Index } from './view.ts';

/** The keys of a table's objects, by the terms of one index. */
export class TermIndex {
  readonly #termsOf: Index['termsOf'];
  readonly #keysByTerm = new Map<string, Set<string>>();
  readonly #termsByKey = new Map<string, readonly string[]>();
  /** An object whose terms are unknown could belong to any of them. */
  readonly #unreadable = new Map<string, Unavailable>();
  readonly #readers = new Topics();
  readonly #anyTerm: Topic;

  constructor(termsOf: Index['termsOf'], onUnread: () => void) {
    this.#anyTerm = new Topic(onUnread);
    this.#termsOf = termsOf;
  }

  keys(term: string, tracker: Tracker | undefined): string[] {
    tracker?.track(this.#anyTerm);
    if (tracker) this.#readers.track(term, tracker);
    const [problem] = this.#unreadable.values();
    if (problem) throw problem;
    return [...(this.#keysByTerm.get(term) ?? [])].toSorted();
  }

  update(key: string, cell: Cell | undefined, wake: Wake): void {
    const wasUnreadable = this.#unreadable.delete(key);
    const before = this.#termsByKey.get(key) ?? [];
    const after = cell ? this.#terms(key, cell) : [];
    for (const term of before) {
      const keys = this.#keysByTerm.get(term);
      if (keys?.delete(key) && keys.size === 0) this.#keysByTerm.delete(term);
    }
    for (const term of after) ensure(this.#keysByTerm, term, () => new Set()).add(key);
    if (after.length > 0) this.#termsByKey.set(key, after);
    else this.#termsByKey.delete(key);

    if (wasUnreadable || this.#unreadable.has(key)) this.#readers.notifyAll(wake);
    else for (const term of new Set([...before, ...after])) this.#readers.notify(term, wake);
  }

  #terms(key: string, cell: Cell): readonly string[] {
    try {
      if (!(cell instanceof Unavailable)) return this.#termsOf(cell);
      this.#unreadable.set(key, cell);
    } catch (cause) {
      const message = `Cannot index ${key}: ${messageOf(cause)}`;
      this.#unreadable.set(key, new Unavailable('Unreadable', message, { cause }));
    }
    return [];
  }
}
