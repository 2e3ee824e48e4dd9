// Asks AWS on a beat. Clusters that share a beat and a session are asked about in one round.
import { ensure, pause } from '@deckhands/kit';
import type { Settings } from '../settings.ts';
import { intervalFor, nextBeat, untilQuiet } from './beat.ts';
import { Budget } from './budget.ts';
import { doubtFrom } from './calls.ts';
import { Elb } from './elb.ts';
import { Inventory } from './inventory.ts';
import { look } from './look.ts';
import type { Answer, Question, Sight } from './model.ts';
import { Sessions, type Session } from './session.ts';

/** Someone who wants a question answered, again and again until `signal` aborts. */
export interface Follower {
  readonly question: Question;
  readonly signal: AbortSignal;
  hear(answer: Answer): void;
  /** Whether a change is to be expected soon, so that the shorter interval applies. */
  isInTransition(sight: Sight): boolean;
}

/** What one account and region has to itself. Nothing else is shared between them. */
interface Poller {
  readonly budget: Budget;
  /** Shifts its beat, so that accounts and replicas do not all ask at the same moment. */
  readonly offsetMs: number;
}

/** A follower, and how many of its looks in a row have failed. */
type Turn = readonly [follower: Follower, failures: number];

/** The pollers of all accounts and regions. */
export class Pollers {
  readonly #settings: Settings;
  readonly #sessions: Sessions;
  readonly #pollers = new Map<string, Poller>();
  readonly #rounds = new WeakMap<Session, Map<string, Turn[]>>();

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#sessions = new Sessions(settings.awsTimeoutMs);
  }

  /** The first answer comes from requests sent after this call, never from an earlier round. */
  follow(follower: Follower): void {
    const session = this.#sessions.hold(follower.question.access, follower.signal);
    this.#book(session, [follower, 0], 'first', (turns) =>
      untilQuiet(turns, session.patience.signal),
    );
  }

  /** Joins the round with a key. If there is none, it opens one, which begins after `wait`. */
  #book(session: Session, turn: Turn, key: string, wait: (turns: Turn[]) => Promise<void>): void {
    const rounds = ensure(this.#rounds, session, () => new Map<string, Turn[]>());
    const joined = rounds.get(key);
    if (joined) return void joined.push(turn);
    const turns = [turn];
    rounds.set(key, turns);
    void wait(turns).then(() => {
      rounds.delete(key);
      const wanted = turns.filter(([{ signal }]) => !signal.aborted);
      return wanted.length > 0 ? this.#round(session, wanted) : undefined;
    });
  }

  async #round(session: Session, turns: readonly Turn[]): Promise<void> {
    let offsetMs = 0;
    const opening = session.signIn().then((caller) => {
      const poller = this.#pollerOf(caller.account, session.region);
      const elb = new Elb(caller, poller.budget, session.patience);
      offsetMs = poller.offsetMs;
      return { account: caller.account, inventory: new Inventory(elb, turns.length) };
    });
    const ask = async (question: Question): Promise<Answer> => {
      try {
        const { account, inventory } = await opening;
        return { account, ...(await look(inventory, question)) };
      } catch (error) {
        return { doubt: doubtFrom(error).verdict };
      }
    };
    const heard = await Promise.all(
      turns.map(async ([follower, failures]) => {
        const answer = await ask(follower.question);
        if (!follower.signal.aborted) follower.hear(answer);
        return { follower, answer, failures: 'doubt' in answer ? failures + 1 : 0 };
      }),
    );

    if (heard.every(({ answer }) => isDenial(answer))) void session.renew();
    const endedAt = performance.now();
    for (const { follower, answer, failures } of heard) {
      const isSettled = !('doubt' in answer) && !follower.isInTransition(answer);
      const everyMs = intervalFor(this.#settings, isSettled, failures);
      const time = nextBeat(endedAt, everyMs, offsetMs);
      // Each interval has rounds of its own, so that a deletion never waits for a settled fleet.
      this.#book(session, [follower, failures], `${everyMs} ${time}`, () =>
        pause(time - endedAt, session.patience.signal),
      );
    }
  }

  #pollerOf(account: string, region: string): Poller {
    const { awsRequestsPerSecond, pollIntervalMs } = this.#settings;
    return ensure(this.#pollers, `${account} ${region}`, () => ({
      budget: new Budget(awsRequestsPerSecond),
      offsetMs: Math.random() * pollIntervalMs,
    }));
  }
}

function isDenial(answer: Answer): boolean {
  return 'doubt' in answer && answer.doubt.reason === 'AccessDenied';
}
