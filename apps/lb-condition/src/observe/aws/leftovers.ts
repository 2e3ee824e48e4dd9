// Goes on counting what deleted clusters have left in AWS, after their AWSClusters have gone.
import { sampledGauge, type Feed, type Source } from '@deckhands/kit';
import { onAbort } from '@deckhands/kit/internal';
import type { Answer, AwsQuery } from './model.ts';
import type { Poller } from './poller.ts';
import { digestOf } from './session.ts';

/** A deleted AWSCluster whose leftovers are to be counted. */
export interface DeletedCluster {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  /** The account on record. Another one's answer says nothing about this cluster. */
  readonly account: string | undefined;
  readonly query: AwsQuery;
}

/** One cluster's count, and the feed of its latest query, which alone may change that. */
interface Tally {
  readonly feed: Feed<undefined>;
  withdraw: (() => void) | undefined;
}

const LINGER_MS = 24 * 3_600_000;
const MAX_FOLLOWED = 1000;

const leftoversGauge = sampledGauge({
  name: 'deckhands_load_balancer_leftovers',
  help: 'Load balancers, and what they leave behind, that a deleted cluster still has in AWS.',
  labels: ['namespace', 'name', 'account', 'region'],
});

/** Has no value. Reading it keeps the leftovers metric true until a day after the last read. */
export function leftoversSource(
  poller: Pick<Poller, 'subscribe'>,
): Source<DeletedCluster, undefined> {
  const tallies = new Map<string, Tally>();
  return {
    name: 'AWS leftovers',
    key: digestOf,
    lingerMs: LINGER_MS,
    open(deleted, feed) {
      const { uid, query } = deleted;
      const former = tallies.get(uid);
      const tally = { feed, withdraw: former?.withdraw };
      const isLatest = (): boolean => tallies.get(uid) === tally;
      tallies.set(uid, tally);
      former?.feed.stopLingering();
      for (const oldest of [...tallies.values()].slice(0, -MAX_FOLLOWED)) {
        oldest.feed.stopLingering();
      }
      onAbort(feed.signal, () => {
        if (!isLatest()) return;
        tallies.delete(uid);
        tally.withdraw?.();
      });

      feed.publish(undefined);
      poller.subscribe({
        query,
        signal: feed.signal,
        onAnswer: (answer) => (isLatest() ? recount(tally, deleted, answer) : undefined),
        isInTransition: () => false,
      });
    },
  };
}

/** A failed poll leaves the last count as it is. */
function recount(tally: Tally, deleted: DeletedCluster, answer: Answer): void {
  if ('problem' in answer) return;
  const { namespace, name, query, account = answer.account } = deleted;
  if (account !== answer.account) return;
  const labels = { namespace, name, account, region: query.access.region };
  const value = answer.leftovers.length;
  tally.withdraw?.();
  tally.withdraw = value > 0 ? leftoversGauge.add({ labels, value }) : undefined;
  if (value === 0) tally.feed.stopLingering();
}
