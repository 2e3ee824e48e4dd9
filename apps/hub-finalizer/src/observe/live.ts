// One target's dependents, for a command, which has no cache to keep.
import type { Reads } from '@deckhands/kit';
import type { Guard, SeenObject } from '../api/guard.ts';
import { listCandidates } from './candidates.ts';
import { entriesOf } from './entries.ts';
import type { Dependents } from './observed.ts';
import { withUnseen } from './seen.ts';

/** What a guard's controller would find now. */
export async function dependentsNow(
  reads: Reads,
  guard: Guard,
  target: SeenObject,
): Promise<Dependents> {
  const { live } = reads;
  const seen = guard.status?.seen && new Set(guard.status.seen);
  const all = await entriesOf(live, guard, [target]);
  const entries = seen ? all.map((each) => withUnseen(each, seen)) : all;
  const inquiry = { guard, entries, targets: [target], live };
  const candidates = await listCandidates({ ...reads, giveWay: async () => {} }, inquiry);
  return candidates.dependentsOf(target);
}
