import type { Tracker } from '../cache/tracking.ts';
import { missingRights, type Access } from './access.ts';
import { attempt } from './attempt.ts';
import type { Reads } from './reader.ts';
import { keyIn, liveReads, type ReadScope } from './live-reads.ts';
import type { Runtime } from './runtime.ts';

/** The reading half of a context. */
export function trackedReads(
  runtime: Pick<Runtime, 'client' | 'cache'>,
  scope: ReadScope,
  tracker: () => Tracker,
): Reads {
  const { cache } = runtime;
  return {
    get: (readable, key) => cache.get(readable, keyIn(readable, key, scope), tracker()),
    list: (readable, query) => cache.list(readable, query, tracker()),
    lookup: (index, term, query) => cache.lookup(index, term, query, tracker()),
    read: (source, query) => cache.read(source, query, tracker()),
    resource: (kind) => cache.resource(kind, tracker()),
    missingRight({ verb, kind, subresource, namespaces, names }) {
      const ask = (within: Pick<Access, 'namespaces' | 'names'>): string | undefined =>
        cache.read(
          missingRights(runtime.client),
          { verb, kind, subresource, ...within },
          tracker(),
        );
      // The wider questions are shared by all readers, and one usually settles it.
      return ask({}) && ask({ namespaces }) && ask({ namespaces, names });
    },
    attempt,
    live: liveReads(runtime, scope),
    namespaces: cache.namespaces,
  };
}
