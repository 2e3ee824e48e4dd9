import type { Logger } from '../telemetry/log.ts';
import { Topic, type Tracker } from './tracking.ts';
import { isNotSynced, Unavailable } from './unavailable.ts';

const SHORT_GAP_MS = 2000;

/** Whether something can be read now, and who must hear when that changes. */
export class Availability {
  readonly #subject: string;
  readonly #log: Logger | undefined;
  readonly #notSynced: Unavailable;
  readonly #answered = new Topic();
  readonly #turnedAway = new Topic();
  #problem: Unavailable | undefined;
  #hasSynced = false;
  #until = Infinity;
  #expiry: NodeJS.Timeout | undefined;
  #longGap: NodeJS.Timeout | undefined;

  constructor(subject: string, log?: Logger) {
    this.#subject = subject;
    this.#log = log;
    this.#problem = this.#notSynced = new Unavailable('NotSynced', `${subject} is not synced yet`);
  }

  get problem(): Unavailable | undefined {
    // After a freeze, a reader may come before the timer does.
    return this.#problem ?? (performance.now() > this.#until ? this.#notSynced : undefined);
  }

  /** Throws if there is a problem. Either way, `tracker` hears when that is no longer so. */
  require(tracker: Tracker | undefined): void {
    if (this.problem) this.suspend();
    tracker?.track(this.#problem ? this.#turnedAway : this.#answered);
    if (this.#problem) throw this.#problem;
  }

  /** A gap. While it is short it wakes nobody, since no answer has been shown to be wrong. */
  suspend(): void {
    if (this.#problem) return;
    this.#problem = this.#notSynced;
    const wake = { cause: `${this.#subject} is still out of sync` };
    this.#longGap = setTimeout(() => this.#answered.notify(wake), SHORT_GAP_MS).unref();
  }

  fail(problem: Unavailable): void {
    if (problem.reason === this.#problem?.reason) return;
    clearTimeout(this.#longGap);
    this.#problem = problem;
    const fields = { subject: this.#subject, reason: problem.reason, error: problem.message };
    this.#log?.[problem.reason === 'NotInstalled' ? 'info' : 'warn'](fields, 'Waiting to read');
    for (const topic of [this.#answered, this.#turnedAway])
      topic.notify({ cause: problem.message });
  }

  /** It can be read, from now until a `performance.now()`. */
  recover(until = Infinity): void {
    this.#until = until;
    clearTimeout(this.#expiry);
    if (until < Infinity) {
      this.#expiry = setTimeout(() => this.suspend(), until - performance.now()).unref();
    }
    if (!this.#problem) return;
    if (!isNotSynced(this.#problem)) this.#log?.info({ subject: this.#subject }, 'Reading again');
    const wake = { cause: `${this.#subject} synced`, isBacklog: !this.#hasSynced };
    clearTimeout(this.#longGap);
    this.#problem = undefined;
    this.#hasSynced = true;
    this.#turnedAway.notify(wake);
  }
}
