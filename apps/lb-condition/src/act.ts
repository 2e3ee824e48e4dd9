// lb-condition writes only to the AWSCluster itself, and never to AWS.
import { ApiError, entry, setAnnotation } from '@deckhands/kit';
import { jsonEqual, pause } from '@deckhands/kit/internal';
import type { Context, KubeObject, Premise } from '@deckhands/kit';
import { RECORD_ANNOTATION } from './api/kinds.ts';
import type { Outage } from './decide/grace.ts';
import type { Decision } from './decide/index.ts';
import type { Aws } from './observe/aws/sources.ts';
import type { Poll } from './observe/index.ts';
import type { SeenRecord } from './observe/record.ts';

/** What came of a decision. */
export interface Outcome {
  /** Why the API server did not take the record. */
  readonly recordRefusal: string | undefined;
  readonly finalizer: 'done' | 'waiting';
}

export async function act(
  draft: KubeObject,
  ctx: Context,
  aws: Aws,
  { record, restsOn, outage, finalizer, targets }: Decision,
): Promise<Outcome> {
  trackOutage(ctx, outage);
  const recordRefusal = record && (await saveRecord(draft, ctx, record.next));
  if (restsOn) ctx.saveOnlyIf(isLatestAnswer(ctx, aws, restsOn));
  for (const { recheckAt } of targets?.values() ?? []) if (recheckAt) ctx.requeueAt(recheckAt);
  if (finalizer?.type === 'wait') ctx.requeueAt(finalizer.until);
  return { recordRefusal, finalizer: finalizer?.type === 'wait' ? 'waiting' : 'done' };
}

/** For how long an AWSCluster's polls have been failing. */
export function failingForMs(ctx: Pick<Context, 'memory'>): number {
  const { since } = ctx.memory(outageMemory);
  return since === undefined ? 0 : performance.now() - since;
}

/** Remembers when an outage began, and asks for a run at the end of its grace period. */
export function trackOutage(ctx: Pick<Context, 'memory' | 'requeueAfter'>, outage?: Outage): void {
  const memory = ctx.memory(outageMemory);
  memory.since = outage && (memory.since ?? performance.now());
  if (outage?.graceLeftMs) ctx.requeueAfter(outage.graceLeftMs);
}

function outageMemory(): { since?: number | undefined } {
  return {};
}

/**
 * Asking AWS anew could not be done within the kit's window or AWS's quota, so this asks the source.
 * The pause lets its timers fire first, in case the process was frozen while the answer fell overdue.
 */
function isLatestAnswer(ctx: Context, aws: Aws, { subscription, description }: Poll): Premise {
  return ctx
    .question(() => pause(0))
    .premise("AWS's answer has not changed or fallen overdue", () =>
      jsonEqual(ctx.read(aws.answers, subscription), description),
    );
}

/** It goes before the conditions, so that whoever acts on those finds it already there. */
async function saveRecord(
  draft: KubeObject,
  ctx: Context,
  record?: SeenRecord,
): Promise<string | undefined> {
  const stored = entry(draft.metadata.annotations, RECORD_ANNOTATION);
  setAnnotation(draft, RECORD_ANNOTATION, record && JSON.stringify(record));
  try {
    await ctx.save({ because: 'not-found is proof only where a load balancer has been seen' });
    return undefined;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // A webhook that refuses metadata still lets status through, and that must not go stale.
    setAnnotation(draft, RECORD_ANNOTATION, stored);
    ctx.retry();
    return error.message;
  }
}
