import { pause } from '@deckhands/kit/internal';
import type { Answer } from '@deckhands/testkit';
import type { Random } from '../random.ts';
import type { Rig } from '../rig.ts';

/** Makes something go wrong, and resolves once it has stopped. False means that it hit nothing. */
export type Fault = (rig: Rig, random: Random) => Promise<unknown>;

/** Faults by name. */
export type Deck = Readonly<Record<string, Fault>>;

/** What a server under load says. */
export const THROTTLED: Answer = { status: 429, headers: { 'retry-after': '1' } };

/** Longer than the window in which a past state can justify a write. */
export const STALE_MS = 1700;

/** A 429 whose wait outlasts that window. */
export const THROTTLED_UNTIL_STALE: Answer = { status: 429, headers: { 'retry-after': '2' } };

/** Waits for a chance that may not come, and says whether it did. */
export async function within(milliseconds: number, hasCome: () => unknown): Promise<boolean> {
  const end = performance.now() + milliseconds;
  while (!hasCome() && performance.now() < end) await pause(5);
  return Boolean(hasCome());
}
