import { controller, type Controller } from '@deckhands/kit';
import { thaw } from '@deckhands/kit/internal';
import { act, rightsFor } from '../act/act.ts';
import { newMemory } from '../act/memory.ts';
import type { Shared } from '../act/shared.ts';
import { NodeHealthCheck, type Check } from '../api/check.ts';
import { decide } from '../decide/decide.ts';
import { readNhc } from '../observe/nhc.ts';
import { LONGEST_RUN_MS } from '../observe/pending-creates.ts';
import { VIEWS } from '../observe/observe.ts';
import { readPolicy } from '../observe/templates.ts';
import { CONDITIONS, keepsCondition, type CheckContext } from '../report/conditions.ts';
import type { Journal, Journals } from '../report/journal.ts';
import { reportNhc } from '../report/nhc.ts';
import { reportActions, reportFailure, reportState } from '../report/report.ts';
import { stampUpdate } from '../report/status.ts';
import { recordedStorm } from '../report/storm.ts';

/** The controller for every check. */
export function checksController(shared: Shared, journals: Journals): Controller {
  const reconcile = async (check: Check, ctx: CheckContext): Promise<void> => {
    const before = thaw<Check['status']>(check.status);
    const journal = journals.of(check.metadata.name);
    await run(check, ctx, shared, journal).catch((error: unknown) =>
      reportFailure(ctx, check, error),
    );
    stampUpdate(check, before, ctx.now);
  };
  return controller(NodeHealthCheck, {
    conditions: CONDITIONS,
    keepsCondition,
    reads: VIEWS,
    rights: rightsFor(shared.settings),
    edits: 'status',
    plannable: true,
    timeoutMs: LONGEST_RUN_MS,
    // The CRD may be that of an older NHC, whose status has fewer fields.
    fieldValidation: 'Warn',
    reconcile,
    // NHC's CRD stores specs that ours would refuse. Those checks are disabled.
    reconcileInvalid: reconcile,
  });
}

async function run(
  check: Check,
  ctx: CheckContext,
  shared: Shared,
  journal: Journal,
): Promise<void> {
  const memory = ctx.memory(newMemory);
  const history = memory.recall(recordedStorm(ctx));
  const nhc = readNhc(ctx, shared.settings.nhcNamespace);
  reportNhc(ctx, nhc);
  if (nhc.leader && !ctx.planning) {
    journal.abandon('Unknown');
    return memory.forgetStorm();
  }

  const policy = await readPolicy(ctx, check);
  await shared.settlePendingCreates(ctx);
  const decision = decide(await shared.observe(ctx, policy), history, Date.now());
  const outcomes = await act({ ctx, check, decision, shared });
  reportActions(ctx, decision, outcomes);
  journal.noteBefore(decision);

  // The status tells how things are after the actions, so it takes a second decision to write it.
  const later = memory.afterActing(decision, outcomes);
  const result = outcomes[0]
    ? decide(await shared.observe(ctx, policy), later, Date.now())
    : decision;
  memory.keep(ctx, result);
  reportState(ctx, check, result, memory.backoffs);
  journal.note(ctx, result);
}
