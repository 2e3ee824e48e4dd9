import { index, view } from '@deckhands/kit';
import { RemediationRecord } from '../api/record.ts';

/** Records. Of one that has ended, only the time of that is kept. */
export const Records = view(RemediationRecord, ({ spec }) => ({
  endedAt: spec.endedAt === undefined ? undefined : Date.parse(spec.endedAt),
  open: spec.endedAt === undefined ? spec : undefined,
}));

/** The records that have not ended, by their check. */
export const OpenRecords = index(Records, ({ open }) => (open ? [open.check] : []));
