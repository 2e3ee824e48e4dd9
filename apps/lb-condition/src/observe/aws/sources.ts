// What the poller learns, in the form that a run reads.
import type { Source } from '@deckhands/kit';
import { onAbort } from '@deckhands/kit/internal';
import { leftoversSource, type DeletedCluster } from './leftovers.ts';
import type { Answer, AwsQuery, AwsSettings } from './model.ts';
import { Poller } from './poller.ts';
import { digestOf } from './session.ts';

/** One AWSCluster's query. Any change to this starts again with a fresh poll. */
export interface Subscription {
  readonly uid: string;
  readonly query: AwsQuery;
  /** What ends a deletion must rest on a poll that began after CAPA's last step. */
  readonly hasCapaFinished: boolean;
}

/** The way to AWS: two sources on one poller, and where static identities' keys are. */
export interface Aws {
  readonly answers: Source<Subscription, Answer>;
  readonly leftovers: Source<DeletedCluster, undefined>;
  readonly secretsNamespace: string | undefined;
}

/** Makes the sources. They do nothing until they are read. */
export function awsSources(settings: AwsSettings): Aws {
  const poller = new Poller(settings);
  return {
    answers: answersSource(poller, settings['poll-interval'] + settings['aws-timeout']),
    leftovers: leftoversSource(poller),
    secretsNamespace: settings['identity-secrets-namespace'],
  };
}

/** A description of a teardown turns overdue `dueMs` after it was asked for, unless another has come. */
export function answersSource(poller: Pick<Poller, 'subscribe'>, dueMs: number): Aws['answers'] {
  return {
    name: 'AWS',
    key: digestOf,
    open({ query }, feed) {
      let timer: NodeJS.Timeout | undefined;
      onAbort(feed.signal, () => clearTimeout(timer));
      poller.subscribe({
        query,
        signal: feed.signal,
        onAnswer(answer, tookMs) {
          clearTimeout(timer);
          if ('problem' in answer || !query.teardown) return feed.publish(answer);
          const overdue = { ...answer, isOverdue: true };
          feed.publish(tookMs < dueMs ? answer : overdue);
          timer = setTimeout(() => feed.publish(overdue), Math.max(dueMs - tookMs, 0));
        },
        // An overdue one leaves the settled clusters' round, which may be what made it so.
        isInTransition: ({ leftovers, found }, tookMs) =>
          query.teardown
            ? leftovers.length > 0 || tookMs >= dueMs
            : found.some(
                (balancer) => !balancer?.targets?.some(({ state }) => state === 'healthy'),
              ),
      });
    },
  };
}
