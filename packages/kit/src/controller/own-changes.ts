import type { Step } from '../cache/tracking.ts';

/** A write that changed something. */
export interface OwnChange {
  /** Such as `Secret web/db`, or `Job web/backup-*` for a generated name. */
  readonly object: string;
  readonly uid: string;
  /** The manifest or the merge patch. */
  readonly body?: object | undefined;
  /** The resourceVersion on which it was conditional. */
  readonly guard?: string | undefined;
}

/** The changes that one run has made, by which it knows its own when the cache reports them. */
export class OwnChanges {
  readonly #byResult = new Map<string, OwnChange>();

  /** Notes a write and the resourceVersion that it gave, which a removal has none of. */
  add(change: OwnChange, resourceVersion = ''): void {
    // A write that changed nothing returns the version of somebody else's change.
    if (resourceVersion === change.guard) return;
    this.#byResult.set(`${change.uid}@${resourceVersion}`, change);
  }

  /** The write behind a step, if this run made it. */
  behind(step: Step | undefined): OwnChange | undefined {
    return step && this.#byResult.get(`${step.uid}@${step.to ?? ''}`);
  }

  /** Whether a step was this run's and nothing else. Without a guard, another's may hide in it. */
  isAloneIn(step: Step | undefined): boolean {
    return step?.from !== undefined && this.behind(step)?.guard === step.from;
  }

  /** The write that changed an object's spec, if there was one. */
  ofSpec(uid: string): OwnChange | undefined {
    return [...this.#byResult.values()].find(
      (change) => change.uid === uid && Object.keys(change.body ?? {}).some(isSpecField),
    );
  }
}

/** Whether a top-level field is the user's to write: `spec`, or a ConfigMap's `data`. */
export function isSpecField(field: string): boolean {
  return !['apiVersion', 'kind', 'metadata', 'status'].includes(field);
}
