// Polls AWS. Clusters that share a schedule and a session are asked about in one round.
import { ensure, pause } from '@deckhands/kit/internal';
import { failureFrom } from './calls.ts';
import { describe } from './describe.ts';
import { Inventory } from './inventory.ts';
import type { Answer, AwsQuery, AwsSettings, Description } from './model.ts';
import { RateLimiter } from './rate-limiter.ts';
import { intervalFor, nextPollAt, untilQuiet } from './schedule.ts';
import { Sessions, type Session } from './session.ts';

/** Wants a query answered, again and again until `signal` aborts. */
export interface Subscriber {
  readonly query: AwsQuery;
  readonly signal: AbortSignal;
  /** `tookMs` is counted from the start of the round. */
  onAnswer(answer: Answer, tookMs: number): void;
  /** Whether a change is to be expected soon, so that the shorter interval applies. */
  isInTransition(description: Description, tookMs: number): boolean;
}

/** A subscriber, and how many of its polls in a row have failed. */
type Member = readonly [subscriber: Subscriber, failures: number];

/** Polls all accounts and regions. All its times are monotonic. */
export class Poller {
  readonly #settings: AwsSettings;
  readonly #sessions: Sessions;
  /** One for each account and region, as AWS's quotas are. */
  readonly #limiters = new Map<string, RateLimiter>();
  readonly #rounds = new WeakMap<Session, Map<string, Member[]>>();

  constructor(settings: AwsSettings) {
    this.#settings = settings;
    this.#sessions = new Sessions(settings['aws-timeout']);
  }

  /** The first answer comes from requests sent after this call, never from an earlier round. */
  subscribe(subscriber: Subscriber): void {
    const session = this.#sessions.hold(subscriber.query.access, subscriber.signal);
    this.#join(session, [subscriber, 0], 'first', (all) => untilQuiet(all, session.limits.signal));
  }

  /** Joins the round with a key. If there is none, it opens one, which begins after `wait`. */
  #join(
    session: Session,
    member: Member,
    key: string,
    wait: (all: Member[]) => Promise<void>,
  ): void {
    const rounds = ensure(this.#rounds, session, () => new Map<string, Member[]>());
    const joined = rounds.get(key);
    if (joined) return void joined.push(member);
    const members = [member];
    rounds.set(key, members);
    void wait(members).then(() => {
      rounds.delete(key);
      const remaining = members.filter(([{ signal }]) => !signal.aborted);
      return remaining.length > 0 ? this.#round(session, remaining) : undefined;
    });
  }

  async #round(session: Session, members: readonly Member[]): Promise<void> {
    const { 'aws-requests-per-second': rate, 'poll-interval': pollMs } = this.#settings;
    const beganAt = performance.now();
    const opening = session.signIn().then((caller) => {
      const quota = `${caller.account} ${session.region}`;
      const limiter = ensure(this.#limiters, quota, () => new RateLimiter(rate));
      return new Inventory(caller, limiter, members.length);
    });
    const polls = await Promise.all(
      members.map(async ([subscriber, failures]) => {
        const answer: Answer = await opening
          .then((inventory) => describe(inventory, subscriber.query))
          .catch((error: unknown) => ({ problem: failureFrom(error).problem }));
        const tookMs = performance.now() - beganAt;
        if (!subscriber.signal.aborted) subscriber.onAnswer(answer, tookMs);
        const isSettled = !('problem' in answer) && !subscriber.isInTransition(answer, tookMs);
        return { subscriber, answer, isSettled, failures: 'problem' in answer ? failures + 1 : 0 };
      }),
    );

    if (polls.every(({ answer }) => isDenial(answer))) void session.renew();
    const endedAt = performance.now();
    for (const { subscriber, isSettled, failures } of polls) {
      const everyMs = intervalFor(this.#settings, isSettled, failures);
      const time = nextPollAt(endedAt, everyMs, session.phase * pollMs);
      // Each interval has rounds of its own, so that a deletion never waits for a settled fleet.
      this.#join(session, [subscriber, failures], `${everyMs} ${time}`, () =>
        pause(time - endedAt, session.limits.signal),
      );
    }
  }
}

function isDenial(answer: Answer): boolean {
  return 'problem' in answer && answer.problem.reason === 'AccessDenied';
}
