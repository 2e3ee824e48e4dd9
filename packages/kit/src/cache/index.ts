export { Cache, type CacheOptions } from './cache.ts';
export { WATCHED, type Query } from './query.ts';
export { polled, type Feed, type PollOptions, type Source } from './source.ts';
export type { Listener } from './table.ts';
export type { Tracker, Wake } from './tracking.ts';
export { isNotInstalled, Unavailable, type UnavailableReason } from './unavailable.ts';
export {
  identityView,
  index,
  metadataView,
  view,
  wholeView,
  type Cached,
  type Index,
  type Readable,
  type Seen,
  type SeenOf,
  type View,
  type Within,
} from './view.ts';
export type { WatcherOptions } from './watch-chain.ts';
export { watcher, type WatcherEvent } from './watcher.ts';
export { whenSynced } from './when-synced.ts';
