// Who read what. A topic is something that can be read, and a tracker is one reader's set of them.
import { ensure } from '../api/collections.ts';

/** One object's step from a resourceVersion to the next. */
export interface Step {
  readonly uid: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
}

/** Why a reader should look again. */
export interface Wake {
  readonly cause: string;
  /** The change behind it, by which a writer can know its own. */
  readonly step?: Step;
  /** True for catching up, such as the first list, which fresh changes should overtake. */
  readonly isBacklog?: boolean;
  /** True for the watch's next event. A list or the reply to a write can skip changes. */
  readonly isInSequence?: boolean;
}

/** Remembers what was read, and calls back when any of it changes. */
export class Tracker {
  readonly wake: (wake: Wake) => void;
  readonly #topics = new Set<Topic>();

  constructor(onWake: (wake: Wake) => void) {
    this.wake = onWake;
  }

  /** Starts listening to a topic. */
  track(topic: Topic): void {
    this.#topics.add(topic);
    topic.join(this);
  }

  has(topic: Topic): boolean {
    return this.#topics.has(topic);
  }

  /** Takes over what another tracker listens to. */
  absorb(other: Tracker): void {
    for (const topic of other.#topics) this.track(topic);
  }

  /** Stops listening to everything. */
  release(): void {
    for (const topic of this.#topics) topic.leave(this);
    this.#topics.clear();
  }
}

/** The tracker of one run of a reader that runs again and again. */
export class RunTracker extends Tracker {
  readonly reader: object;

  constructor(reader: object, onWake: (wake: Wake) => void) {
    super(onWake);
    this.reader = reader;
  }
}

/** Something that can be read and can change. */
export class Topic {
  readonly #trackers = new Set<Tracker>();
  readonly #onUnread: (() => void) | undefined;
  #lingerMs: number;
  #timer: NodeJS.Timeout | undefined;

  /** `onUnread` is called once the topic has had no reader for `lingerMs`. */
  constructor(onUnread?: () => void, lingerMs = 0) {
    this.#onUnread = onUnread;
    this.#lingerMs = lingerMs;
    if (lingerMs > 0) this.#linger();
  }

  join(tracker: Tracker): void {
    this.#trackers.add(tracker);
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  leave(tracker: Tracker): void {
    if (!this.#trackers.delete(tracker) || this.#trackers.size > 0) return;
    if (this.#lingerMs > 0) this.#linger();
    else this.#onUnread?.();
  }

  /** From now on `onUnread` does not wait. If the wait has begun, it is called at once. */
  stopLingering(): void {
    this.#lingerMs = 0;
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#onUnread?.();
  }

  notify(wake: Wake): void {
    for (const tracker of this.#trackers) tracker.wake(wake);
  }

  #linger(): void {
    this.#timer = setTimeout(() => this.#onUnread?.(), this.#lingerMs).unref();
  }
}

/** Topics by name, which exist only while they have readers. */
export class Topics {
  readonly #topics = new Map<string, Topic>();

  track(name: string, tracker: Tracker): void {
    const create = (): Topic => new Topic(() => this.#topics.delete(name));
    tracker.track(ensure(this.#topics, name, create));
  }

  notify(name: string, wake: Wake): void {
    this.#topics.get(name)?.notify(wake);
  }

  notifyAll(wake: Wake): void {
    for (const topic of this.#topics.values()) topic.notify(wake);
  }
}
