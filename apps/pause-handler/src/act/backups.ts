// Keeps `status.backups` in step with the targets' records.
import { isTerminating } from '@deckhands/kit';
import { packBackups } from '../api/backups.ts';
import type { Policy, StatusProblem } from '../api/policy.ts';
import { holdsIn, recordOf } from '../api/record.ts';
import type { TargetDecision } from '../decide/index.ts';
import type { Observed } from '../observe/index.ts';
import { recordFor } from '../observe/targets.ts';

/** Backs up each target's record, or the one that its `action` may have written or soon will. */
export function backUp(
  draft: Policy,
  { id, policy, kinds }: Observed,
  targets: readonly TargetDecision[],
): StatusProblem[] {
  const records = targets.flatMap((target) => {
    const { object, action } = target;
    const record = holdsIn(action?.record, id).length > 0 ? action?.record : recordFor(target);
    // Holders who can see only each other's backups must not each leave the restore to the other.
    const isWatched = !recordOf(object) && !isTerminating(policy);
    return record && (isWatched || holdsIn(record, id).length > 0)
      ? [[object, record] as const]
      : [];
  });
  const { entries, leftOut } = packBackups(id, records);
  const unread = new Set(kinds.flatMap(({ name, searched }) => (searched ? [] : name)));
  const backups = [
    ...(draft.status?.backups?.filter(({ kind }) => unread.has(kind)) ?? []),
    ...entries,
  ];
  draft.status = { ...draft.status, backups: backups.length > 0 ? backups : undefined };

  if (leftOut === 0) return [];
  const message = `It has no room for ${leftOut} targets, which stay paused if they lose their record. Split the policy`;
  return [{ object: 'status.backups', reason: 'NotBackedUp', message, impact: 'None' }];
}
