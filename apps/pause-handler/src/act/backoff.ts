// Backs off from a target on which another writer keeps undoing the pause, its record or its label.
import type { Identity } from '@deckhands/kit';
import { backoff } from '@deckhands/kit/internal';
import type { Backoff } from '../observe/memory.ts';
import { asserts, type Action } from '../decide/action.ts';

const FIRST_MS = 1000;
const LONGEST_MS = 300_000;

/** The backoffs after a run's actions. A pause and its first repair do not wait. */
export function backoffsAfter(
  earlier: ReadonlyMap<string, Backoff>,
  targets: readonly { object: Identity; isAsked: boolean; taken?: Action | undefined }[],
  now: number,
): Map<string, Backoff> {
  const backoffs = new Map<string, Backoff>();
  for (const { object, taken } of targets.filter(({ isAsked }) => isAsked)) {
    let next = earlier.get(object.metadata.uid);
    if (taken && asserts(taken)) {
      const repeats = next ? next.repeats + 1 : Number(taken.type !== 'pause');
      next = { repeats, until: repeats > 0 ? now + backoff(repeats, FIRST_MS, LONGEST_MS) : 0 };
    }
    if (next) backoffs.set(object.metadata.uid, next);
  }
  return backoffs;
}
