// Puts verdicts on an AWSCluster, as conditions, Events and the record.
import {
  ApiError,
  entry,
  isTerminating,
  jsonEqual,
  setAnnotation,
  type Context,
} from '@deckhands/kit';
import { HEALTHY, READY, RECORD_ANNOTATION, RELEASED, type AWSCluster } from './api.ts';
import type { Evidence } from './evidence.ts';
import { duringOutage } from './grace.ts';
import { judgeHealth } from './health.ts';
import { hasCapaFinished, isExternallyManaged, ownsReady } from './standing.ts';
import { DELETED, judgeTeardown } from './teardown.ts';
import type { Verdict } from './verdict.ts';

type Type = typeof HEALTHY | typeof READY | typeof RELEASED;
/** The context of a run on an AWSCluster. */
export type Ctx = Context<Type>;

/** It goes before the conditions, so that whoever acts on those finds it already there. */
export async function saveRecord(
  awsCluster: AWSCluster,
  ctx: Ctx,
  { record, expectation }: Evidence,
): Promise<void> {
  if (jsonEqual(record, expectation.record)) return;
  const stored = entry(awsCluster.metadata.annotations, RECORD_ANNOTATION);
  setAnnotation(awsCluster, RECORD_ANNOTATION, record && JSON.stringify(record));
  try {
    await ctx.save({ because: 'not-found is proof only where a load balancer has been seen' });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // A webhook that refuses metadata still lets status through, and that must not go stale.
    setAnnotation(awsCluster, RECORD_ANNOTATION, stored);
    const message = `Cannot save ${RECORD_ANNOTATION}: ${error.message}`;
    warn(ctx, 'RecordNotSaved', message);
    ctx.retry();
  }
}

/** Reports on a live cluster. */
export function reportHealth(
  awsCluster: AWSCluster,
  ctx: Ctx,
  evidence: Evidence & { readonly isInitialized: boolean },
): void {
  const { healthy, ready } = judgeHealth(evidence, evidence.isInitialized);
  set(ctx, HEALTHY, healthy);
  if (ownsReady(awsCluster)) set(ctx, READY, ready);
}

/** Reports on a deletion, and answers whether everything is released. */
export function reportTeardown(awsCluster: AWSCluster, ctx: Ctx, evidence: Evidence): boolean {
  const { api, released, hasStrays } = judgeTeardown(evidence);
  set(ctx, HEALTHY, api);
  set(ctx, RELEASED, released);
  const isRepairable = hasCapaFinished(awsCluster) && api === DELETED;
  if (ownsReady(awsCluster) || isRepairable) set(ctx, READY, api);

  const isLeftByCapa = hasCapaFinished(awsCluster) && !isExternallyManaged(awsCluster);
  if (released.status === 'True') {
    const message = released.message || `Nothing is left in ${evidence.place}`;
    ctx.event({ reason: RELEASED, message, standing: true });
  } else if (released.status === 'False' && (hasStrays || isLeftByCapa)) {
    warn(ctx, 'LoadBalancersLeft', released.message);
  }
  return released.status === 'True';
}

/** Reports a failed look. */
export function reportOutage(
  awsCluster: AWSCluster,
  ctx: Ctx,
  doubt: Verdict,
  isPastGrace: boolean,
): void {
  warn(ctx, doubt.reason, doubt.message);
  const isDeleting = isTerminating(awsCluster);
  const types: Type[] = [HEALTHY];
  if (isDeleting) types.push(RELEASED);
  if (ownsReady(awsCluster)) types.push(READY);
  for (const type of types) {
    const verdict = duringOutage(ctx.conditions.get(type), { doubt, isPastGrace, isDeleting });
    if (verdict) set(ctx, type, verdict);
  }
}

/** Sends a Warning, unless the last run sent the same. */
export function warn(ctx: Pick<Ctx, 'event'>, reason: string, message: string): void {
  ctx.event({ type: 'Warning', reason, message, standing: true });
}

function set(ctx: Ctx, type: Type, { status, reason, message, severity }: Verdict): void {
  ctx.conditions.set(type, status, reason, message, severity);
}
