// The history that a failure prints: faults, actions, stored changes and logs, in order of time.
import { diff, nameOf, textAt, truncate, type AnyObject } from '@deckhands/kit';
import { HOME } from './account.ts';
import type { Replica } from './replica.ts';
import type { Step } from './scenario.ts';

/** Something that happened, by `performance.now()`. */
export interface Line {
  readonly at: number;
  readonly text: string;
}

const LONGEST_LINE = 700;

/** One line for each thing since the first note, with its time in seconds. */
export function transcriptOf(
  notes: readonly Line[],
  steps: readonly Step[],
  replicas: readonly Replica[],
): string {
  const began = notes[0]?.at ?? 0;
  return [...notes, ...steps.filter(isOfInterest).map(describe), ...replicas.flatMap(logOf)]
    .filter(({ at }) => at >= began)
    .toSorted((a, b) => a.at - b.at)
    .map(({ at, text }) => `${((at - began) / 1000).toFixed(3)} ${truncate(text, LONGEST_LINE)}`)
    .join('\n');
}

function isOfInterest({ object, old }: Step): boolean {
  const { kind, metadata } = object;
  if (kind === 'Event' || metadata.namespace === 'kube-system') return false;
  const holderOf = (lease: unknown): unknown => textAt(lease, ['spec', 'holderIdentity']);
  return (
    kind !== 'Lease' || metadata.namespace !== HOME.namespace || holderOf(old) !== holderOf(object)
  );
}

function describe({ type, object, old, at, request }: Step): Line {
  const change = type === 'DELETED' ? '' : JSON.stringify(diff(contentOf(old), contentOf(object)));
  const author = request ? ' by the operator' : '';
  return {
    at,
    text: `#${object.metadata.resourceVersion} ${type} ${nameOf(object)}${author} ${change}`,
  };
}

function contentOf(object: AnyObject | undefined): object {
  if (!object) return {};
  const { apiVersion: _, kind: __, metadata, ...rest } = object;
  const { labels, annotations, finalizers, deletionTimestamp } = metadata;
  return { labels, annotations, finalizers, deletionTimestamp, ...rest };
}

function logOf({ name, processes }: Replica): Line[] {
  return processes
    .flatMap(({ output }) => [...output.matchAll(/^\{.*?"time":"(.*?)",(.*)\}$/gm)])
    .map(([, time = '', fields]) => ({
      at: Date.parse(time) - performance.timeOrigin,
      text: `${name}: ${fields}`,
    }));
}
