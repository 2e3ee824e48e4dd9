import { ensure } from '../api/collections.ts';
import { backoff } from '../client/waiting.ts';
import { Lane, tenantOf } from './lane.ts';

/** A fresh change overtakes the backlog, which is what an initial list brings. */
export type Priority = 'fresh' | 'backlog';

/** What a run asks of the queue. */
export interface Next {
  /** Run again after a wait that grows with each such answer in a row. */
  readonly retry?: boolean;
  /** This run neither failed nor succeeded, so that wait stays as it is. */
  readonly keepBackoff?: boolean;
  /** Run again at this time, by `performance.now()`. */
  readonly dueAt?: number | undefined;
  /** Or when the wall clock shows this time, in epoch milliseconds, if it gets there first. */
  readonly dueDate?: number | undefined;
  /** Do not run again for this long, whatever happens. */
  readonly restMs?: number;
  /** Work goes on that must not overlap the next run. */
  readonly busyUntil?: Promise<unknown> | undefined;
}

/** Passes on a run's request. If the answer is long in coming, the run gives up its worker. */
export type WaitFor = <T>(answer: Promise<T>) => Promise<T>;

/** How to make a queue. */
export interface QueueOptions {
  readonly concurrency: number;
  /** Must not reject. */
  readonly run: (key: string, waitedMs: number, waitFor: WaitFor) => Promise<Next>;
  /** Called when a key begins to wait for a worker. */
  readonly onQueued?: () => void;
}

type Due = Pick<Next, 'dueDate'> & { readonly dueAt: number };

interface Entry {
  state: 'idle' | 'queued' | 'running' | 'resting';
  /** Set while a run is owed. */
  wanted: Priority | undefined;
  failures: number;
  queuedAt: number;
  timer: NodeJS.Timeout | undefined;
}

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How often a wait for a date looks whether the wall clock has been set forward. */
const DATE_CHECK_MS = 30_000;
// One turn in this many goes to the backlog, so that a busy cluster cannot starve it.
const BACKLOG_TURN = 8;
/** A run that has waited this long for one answer no longer counts against the concurrency. */
const STALLED_MS = 250;
/** But there are never more runs under way than this many for each worker. */
const MOST_RUNS_PER_WORKER = 16;

/**
 * Runs keys: one run at a time for each, a bounded number at once, with wake-ups merged. A stalled
 * run lets another tenant's begin.
 */
export class Queue {
  readonly #options: QueueOptions;
  readonly #entries = new Map<string, Entry>();
  readonly #lanes = { fresh: new Lane(), backlog: new Lane() };
  readonly #runs = new Set<Promise<void>>();
  /** The keys whose runs have a worker. */
  readonly #working = new Set<string>();
  readonly #runsByTenant = new Map<string, number>();
  #isStopped = false;
  #isDispatchDue = false;
  #turns = 0;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** How many keys wait for a worker. */
  depth(priority: Priority): number {
    return this.#lanes[priority].size;
  }

  /** Asks for a run. It does not reset the key's backoff, which only a success does. */
  add(key: string, priority: Priority = 'fresh'): void {
    if (this.#isStopped) return;
    const entry = ensure(this.#entries, key, newEntry);
    if (entry.wanted !== 'fresh') entry.wanted = priority;
    if (entry.state === 'running' || entry.state === 'resting') return;
    if (entry.state === 'idle') {
      clearTimeout(entry.timer);
      entry.state = 'queued';
      entry.queuedAt = performance.now();
      this.#options.onQueued?.();
    }
    if (entry.wanted === 'fresh') this.#lanes.backlog.delete(key);
    this.#lanes[entry.wanted].add(key);
    this.#dispatchSoon();
  }

  /** Starts nothing more, and resolves when the runs under way have ended. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    for (const { timer } of this.#entries.values()) clearTimeout(timer);
    await Promise.all(this.#runs);
  }

  /** Waiting a turn of the event loop lets the events of one network read become one run. */
  #dispatchSoon(): void {
    if (this.#isDispatchDue) return;
    this.#isDispatchDue = true;
    setImmediate(() => {
      this.#isDispatchDue = false;
      while (this.#hasRoom()) {
        const key = this.#take();
        if (key === undefined) return;
        const run = this.#work(key).finally(() => {
          this.#runs.delete(run);
          this.#dispatchSoon();
        });
        this.#runs.add(run);
      }
    });
  }

  #hasRoom(): boolean {
    const { concurrency } = this.#options;
    // Whoever asks for one run at a time may rely on it.
    const mostRuns = concurrency === 1 ? 1 : concurrency * MOST_RUNS_PER_WORKER;
    return !this.#isStopped && this.#working.size < concurrency && this.#runs.size < mostRuns;
  }

  #take(): string | undefined {
    const { fresh, backlog } = this.#lanes;
    const isContested = fresh.size > 0 && backlog.size > 0;
    const isBacklogTurn = isContested ? ++this.#turns % BACKLOG_TURN === 0 : fresh.size === 0;
    const [first, second] = isBacklogTurn ? [backlog, fresh] : [fresh, backlog];
    const mayRun = (tenant: string): boolean =>
      (this.#runsByTenant.get(tenant) ?? 0) < this.#options.concurrency;
    return first.take(mayRun) ?? second.take(mayRun);
  }

  async #onWorker(key: string, waitedMs: number): Promise<Next> {
    const tenant = tenantOf(key);
    let isOver = false;
    const standAside = (): void => {
      if (!isOver && this.#working.delete(key)) this.#dispatchSoon();
    };
    this.#working.add(key);
    this.#countRuns(tenant, 1);
    const next = await this.#options.run(key, waitedMs, (answer) => {
      const timer = setTimeout(standAside, STALLED_MS);
      return answer.finally(() => clearTimeout(timer));
    });
    isOver = true;
    this.#working.delete(key);
    this.#countRuns(tenant, -1);
    return next;
  }

  #countRuns(tenant: string, change: number): void {
    const runs = (this.#runsByTenant.get(tenant) ?? 0) + change;
    if (runs > 0) this.#runsByTenant.set(tenant, runs);
    else this.#runsByTenant.delete(tenant);
  }

  async #work(key: string): Promise<void> {
    const entry = ensure(this.#entries, key, newEntry);
    entry.state = 'running';
    entry.wanted = undefined;
    const next = await this.#onWorker(key, performance.now() - entry.queuedAt);
    if (next.retry) entry.failures++;
    else if (!next.keepBackoff) entry.failures = 0;

    const retryAt = next.retry
      ? performance.now() + backoff(entry.failures, FIRST_RETRY_MS, LONGEST_RETRY_MS)
      : Infinity;
    const dueAt = Math.min(retryAt, next.dueAt ?? Infinity);
    const resume = (): void => this.#resume(key, entry, { ...next, dueAt });
    entry.state = 'resting';
    if (next.busyUntil) void next.busyUntil.then(resume);
    else if (next.restMs) this.#at(entry, { dueAt: performance.now() + next.restMs }, resume);
    else resume();
  }

  #resume(key: string, entry: Entry, due: Due): void {
    entry.state = 'idle';
    if (entry.wanted) this.add(key, entry.wanted);
    else if (due.dueAt < Infinity) this.#at(entry, due, () => this.add(key));
    else if (entry.failures === 0) this.#entries.delete(key);
  }

  /** A timer can fire a little early, and cannot wait for more than 24 days. */
  #at(entry: Entry, due: Due, action: () => void): void {
    if (this.#isStopped) return;
    const { dueAt, dueDate = Infinity } = due;
    const longest = dueDate < Infinity ? DATE_CHECK_MS : LONGEST_TIMER_MS;
    const delay = Math.min(Math.max(Math.ceil(dueAt - performance.now()), 0), longest);
    entry.timer = setTimeout(() => {
      if (performance.now() >= dueAt || Date.now() >= dueDate) action();
      else this.#at(entry, due, action);
    }, delay);
  }
}

function newEntry(): Entry {
  return { state: 'idle', wanted: undefined, failures: 0, queuedAt: 0, timer: undefined };
}
