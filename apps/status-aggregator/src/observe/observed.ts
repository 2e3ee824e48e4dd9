import type { Identity, Problem, Resource } from '@deckhands/kit';
import type { Aggregate } from '../api/kinds.ts';
import type { SourceSpec } from '../api/source.ts';
import type { Verdict } from './expressions.ts';

/** An aggregate as it is stored, and what each of its sources shows. */
export interface Observed {
  readonly aggregate: Aggregate;
  readonly sources: readonly { readonly source: SourceSpec; readonly evidence: Evidence }[];
}

/** A source's objects, or why there are none to show. */
export type Evidence =
  | { readonly is: 'read'; readonly resource: Resource; readonly objects: readonly Judged[] }
  | { readonly is: 'disabled' }
  | ({ readonly is: 'not-installed' | 'unreadable' | Pending } & Problem);

/** What will pass by itself: a watch has yet to sync, or CEL has yet to reach every object. */
export type Pending = 'not-synced' | 'unfinished';

/** An object, and its health. */
export interface Judged {
  readonly object: Identity;
  readonly verdict: Verdict;
}
