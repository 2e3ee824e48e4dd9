// The one way to confirm a write: ask its premises, send it while they are fresh, or do not send it.
import { messageOf } from '../api/text.ts';
import { formatDuration } from '../api/time.ts';
import { ApiError } from '../client/errors.ts';
import { isTerminal } from './errors.ts';
import { isWorthAskingAgain, MAX_AGE_MS, TooSlow, type Premise } from './questions.ts';

/**
 * A write that has waited this long is judged again. It is just under the shortest Retry-After,
 * since a timer can fire a little early.
 */
export const HELD_UP_MS = 990;

const MAX_TRIES = 3;

/** A write with premises was not sent, or nobody knows whether it landed. */
export class Unconfirmed extends Error {
  override readonly name = 'Unconfirmed';
  readonly outcome: 'refuted' | 'expired' | 'unknown';
  /** The one that was refuted, or that expired. */
  readonly premise: Premise | undefined;

  constructor(
    outcome: Unconfirmed['outcome'],
    message: string,
    { premise, cause }: { premise?: Premise; cause?: unknown },
  ) {
    super(message, { cause });
    this.outcome = outcome;
    this.premise = premise;
  }
}

/** What came of a write with premises. */
export type WriteOutcome<T> = { readonly outcome: 'sent'; readonly value: T } | Unconfirmed;

/** Gives an `Unconfirmed` as a value. A refusal by the server, or a failed read, still throws. */
export async function outcomeOf<T>(write: Promise<T>): Promise<WriteOutcome<T>> {
  try {
    return { outcome: 'sent', value: await write };
  } catch (error) {
    if (error instanceof Unconfirmed) return error;
    throw error;
  }
}

/** Calls `send` once the premises hold. It must call `fence` just before each attempt leaves. */
export async function sendConfirmed<T>(
  given: readonly Premise[],
  send: (fence: () => void) => Promise<T>,
): Promise<T> {
  for (let tries = 1; ; tries++) {
    const oldest = await confirm(given);
    const sendBy = oldest && Math.min(performance.now() + HELD_UP_MS, oldest.askedAt + MAX_AGE_MS);
    let wasSent = false;
    try {
      return await send(() => {
        if (sendBy !== undefined && performance.now() >= sendBy) throw new HeldUp();
        wasSent = true;
      });
    } catch (error) {
      if (oldest && error instanceof HeldUp) {
        if (tries < MAX_TRIES) continue;
        throw unconfirmed('expired', oldest.premise, 'the write was held up each time');
      }
      if (!wasSent || isRefusal(error) || isTerminal(error)) throw error;
      throw new Unconfirmed('unknown', messageOf(error), { cause: error });
    }
  }
}

/** The write waited, as for a 429 or a connection, until its premises had to be asked again. */
class HeldUp extends Error {}

type Asked = Awaited<ReturnType<Premise['ask']>> & { readonly premise: Premise };

/** Throws unless every premise holds, and gives the one whose read was sent first. */
async function confirm(given: readonly Premise[]): Promise<Asked | undefined> {
  const first = await Promise.all(given.map(ask));
  // A quick answer ages while a slow one is awaited.
  const answers = await Promise.all(
    first.map(async (asked) => (isWorthAskingAgain(asked) ? ask(asked.premise) : asked)),
  );
  for (const { premise, value: test } of answers) {
    const truth = await test();
    if (truth !== true) throw unconfirmed('refuted', premise, truth || 'that is no longer so');
  }
  return answers.toSorted((a, b) => a.askedAt - b.askedAt)[0];
}

async function ask(premise: Premise): Promise<Asked> {
  try {
    return { ...(await premise.ask()), premise };
  } catch (error) {
    if (!(error instanceof TooSlow)) throw error;
    const why = `the live reads took more than ${formatDuration(MAX_AGE_MS)}`;
    throw unconfirmed('expired', premise, why);
  }
}

function unconfirmed(outcome: 'refuted' | 'expired', premise: Premise, why: string): Unconfirmed {
  premise.retry();
  const message = `Could not confirm that ${premise.description}: ${why}`;
  return new Unconfirmed(outcome, message, { premise });
}

/** Whether the server said that it did nothing. After a timeout or a 5xx, it may have. */
function isRefusal(error: unknown): boolean {
  return error instanceof ApiError && error.code < 500 && error.code !== 408;
}
