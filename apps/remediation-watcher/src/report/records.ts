// Writes a journal's incidents as RemediationRecords, and deletes the records that are too old or too many.
import {
  manifest,
  mapEach,
  type Context,
  type Reads,
  type SeenOf,
  type Writes,
} from '@deckhands/kit';
import { formatDuration, thaw } from '@deckhands/kit/internal';
import { RemediationRecord, type Incident } from '../api/record.ts';
import { ended } from '../decide/incident.ts';
import { OpenRecords, Records } from '../observe/records.ts';
import { Checks } from '../observe/views.ts';
import type { Entry, Journal } from './journal.ts';

/** How many records of ended incidents are kept, and for how long. */
export interface Retention {
  readonly count: number;
  readonly ageMs: number;
}

/** What keeping records takes. */
export type RecordsContext = Reads & Writes & Pick<Context, 'requeueAt' | 'rest' | 'planning'>;

/** Few, so that records leave the server to remediations. */
const AT_ONCE = 4;

/** Brings a check's records up to date. After a failure it sends no more, and that record goes last. */
export async function saveRecords(
  ctx: RecordsContext,
  check: string,
  journal: Journal,
): Promise<void> {
  if (journal.stage === 'new') return;
  if (journal.stage === 'judged') journal.resume(ctx.lookup(OpenRecords, check).flatMap(entryOf));
  let hasFailed = false;
  const save = async (entry: Entry): Promise<void> => {
    if (hasFailed) return;
    journal.unsaved.delete(entry);
    await write(ctx, entry).catch((error: unknown) => {
      hasFailed = true;
      journal.unsaved.add(entry);
      throw error;
    });
  };
  await mapEach([...journal.unsaved], save, AT_ONCE);
}

/** Ends the records of deleted checks, and enforces the retention. The first check does it for all. */
export async function tidyRecords(
  ctx: RecordsContext,
  check: string,
  { count, ageMs }: Retention,
): Promise<void> {
  const checks = ctx.list(Checks).map(({ metadata }) => metadata.name);
  if ((checks[0] ?? check) !== check) return;
  const records = ctx.list(Records);
  const now = Date.now();
  const stray = records.filter(({ open }) => open && !checks.includes(open.check)).flatMap(entryOf);
  const newestFirst = records
    .flatMap((record) =>
      record.endedAt === undefined ? [] : { record, expiresAt: record.endedAt + ageMs },
    )
    .toSorted((a, b) => b.expiresAt - a.expiresAt);
  const kept = newestFirst.slice(0, count).filter(({ expiresAt }) => expiresAt > now);
  const oldest = kept.at(-1);
  if (oldest) ctx.requeueAt(oldest.expiresAt);

  await mapEach(
    stray,
    ({ name, incident }) => write(ctx, { name, incident: ended(incident, 'CheckDeleted', now) }),
    AT_ONCE,
  );
  await mapEach(
    newestFirst.slice(kept.length),
    ({ record }) => ctx.delete(record, { owned: false }),
    AT_ONCE,
  );
}

function entryOf({ metadata, open }: SeenOf<typeof Records>): Entry[] {
  return open ? [{ name: metadata.name, incident: thaw<Incident>(open) }] : [];
}

/** A record has no owner, so that it outlives its node and its check. */
function write(ctx: Writes, { name, incident }: Entry): Promise<unknown> {
  const steps = incident.steps.map(({ template, result }) => `${template} (${result})`);
  const waits = incident.waits.map(({ reason, startedAt, endedAt }) =>
    endedAt ? `${reason} (${formatDuration(Date.parse(endedAt) - Date.parse(startedAt))})` : reason,
  );
  const summary = { steps: steps.join(', ') || undefined, waits: waits.join(', ') || undefined };
  const spec = { ...incident, summary };
  return ctx.apply(manifest(RemediationRecord, { metadata: { name }, spec }), { owned: false });
}
