import {
  can,
  controller,
  isNotInstalled,
  predicate,
  type Controller,
  type Finalized,
  type Identity,
} from '@deckhands/kit';
import { NodeHealthCheck } from '../api/check.ts';
import { RemediationRecord } from '../api/record.ts';
import type { Journals } from '../report/journal.ts';
import {
  saveRecords,
  tidyRecords,
  type RecordsContext,
  type Retention,
} from '../report/records.ts';

/** News that comes within this time of a run is written together. */
const BATCH_MS = 200;

/** Keeps each check's records. It has its own queue, so that the check never waits for one. */
export function recordsController(journals: Journals, retention: Retention): Controller {
  const keep = async ({ metadata: { name } }: Identity, ctx: RecordsContext): Promise<void> => {
    if (ctx.planning) return;
    ctx.read(journals, name);
    if (isNotInstalled(ctx.attempt(() => ctx.resource(RemediationRecord)))) return;
    ctx.rest(BATCH_MS);
    await saveRecords(ctx, name, journals.of(name));
    await tidyRecords(ctx, name, retention);
  };
  return controller(NodeHealthCheck, {
    name: 'remediationrecord',
    when: predicate('only the journal has news for it', () => false),
    rights: [can(RemediationRecord, ['get', 'list', 'watch', 'create', 'patch', 'delete'])],
    edits: 'status',
    plannable: true,
    reconcile: keep,
    reconcileInvalid: keep,
    async afterDeletion(check, ctx): Promise<Finalized> {
      journals.of(check.metadata.name).abandon('CheckDeleted');
      await keep(check, ctx);
      journals.forget(check.metadata.name);
      return 'done';
    },
  });
}
