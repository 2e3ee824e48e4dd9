// Backs off from a target on which another writer keeps undoing the pause, its record or its label.
import { backoff, type Context } from '@deckhands/kit';
import type { Step } from './hold.ts';
import type { Observed } from './switches.ts';

const LONGEST_BACKOFF_MS = 300_000;

interface Contest {
  /** How often the pause has been written again. */
  readonly rounds: number;
  readonly notBefore: number;
}

function newContests(): Map<string, Contest> {
  return new Map();
}

/** Whether a step starts a pause, or makes good what someone has undone of it. */
export function asserts({ action }: Step): boolean {
  return action !== 'restore' && action !== 'update the record';
}

/** Whether a target must be left alone for now. The policy runs again when that ends. */
export function isResting(ctx: Context<string>, { metadata }: Observed): boolean {
  const notBefore = ctx.memory(newContests).get(metadata.uid)?.notBefore ?? 0;
  if (notBefore <= ctx.now.getTime()) return false;
  ctx.requeueAt(notBefore);
  return true;
}

/** Notes a step that {@link asserts}. The pause itself and its first repair do not wait. */
export function noteRound(ctx: Context<string>, { metadata }: Observed, { action }: Step): void {
  const contests = ctx.memory(newContests);
  const rounds = (contests.get(metadata.uid)?.rounds ?? (action === 'pause' ? -1 : 0)) + 1;
  const notBefore = rounds > 0 ? Date.now() + backoff(rounds, 1000, LONGEST_BACKOFF_MS) : 0;
  contests.set(metadata.uid, { rounds, notBefore });
  // A write that the server has pruned changes nothing, so nothing else would wake the policy.
  if (rounds > 0) ctx.requeueAt(notBefore);
}

/** Forgets every target but these. */
export function keepContests(ctx: Context<string>, objects: readonly Observed[]): void {
  const contests = ctx.memory(newContests);
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));
  for (const uid of contests.keys()) if (!uids.has(uid)) contests.delete(uid);
}
