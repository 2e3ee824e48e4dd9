import { kindKey, type Kind } from '../api/kind.ts';
import type { Resource } from '../client/discovery.ts';
import { backoff, pause } from '../client/waiting.ts';
import { IDLE_MS, type WatchEnvironment } from './shared-watch.ts';
import type { Source } from './source.ts';
import { unavailableFrom } from './unavailable.ts';
import { LONGEST_RETRY_MS, startsAfresh } from './watcher.ts';

/** Discovery as a source, so that the readers of a missing kind wake when it is installed. */
export function servedKinds({
  client,
  idleMs = IDLE_MS,
}: WatchEnvironment): Source<Kind, Resource> {
  return {
    name: 'API discovery',
    key: kindKey,
    lingerMs: idleMs,
    async open(kind, feed) {
      let lastError: unknown;
      // The client remembers a kind that it has found, so asking again costs no request.
      for (let rounds = 1; !feed.signal.aborted; rounds++) {
        try {
          feed.publish(await client.resource(kind, { signal: feed.signal }));
        } catch (error) {
          feed.fail(unavailableFrom(kind, error));
          if (startsAfresh(error, lastError)) rounds = 1;
          lastError = error;
        }
        await pause(backoff(rounds, 100, LONGEST_RETRY_MS), feed.signal);
      }
    },
  };
}
