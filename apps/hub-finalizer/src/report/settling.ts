// Each API server reloads its admission policies once a second, and none says when it has. No probe
// can tell: a dry run needs the right to really delete, and answers for only one of the servers.
import { createHash } from 'node:crypto';
import type { Outcome } from '../act/outcome.ts';
import type { GuardContext, GuardDraft } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import type { Admission } from '../observe/observed.ts';

const SETTLE_MS = 5000;
const SETTLING: Problem = {
  reason: 'Settling',
  message: `Giving the API servers ${SETTLE_MS / 1000} s to load its admission policies and bindings`,
};
/** In `status.admission`. It equals no digest, so even a change that is undone is waited for. */
const UNSETTLED = 'unsettled';

/** What this process last saw, and since when. Its own clock needs to agree with no other. */
const lastSeen = (): { digest: string | undefined; since: number } => ({
  digest: UNSETTLED,
  since: 0,
});

/**
 * Why there is no telling yet what the API servers refuse for a guard. What has settled is kept in
 * status, so that the next leader does not wait again.
 */
export function settle(
  ctx: GuardContext,
  { status }: GuardDraft,
  admission: Admission | undefined,
  outcomes: readonly Outcome[],
): Problem | undefined {
  if (!admission) {
    delete status.admission;
    return undefined;
  }
  if (!admission.versions) return admission.problem;
  const isRebound = outcomes.some((each) => each.bindings && each.action && !each.needsRetry);
  const digest = isRebound ? UNSETTLED : digestOf(admission.versions);
  const seen = ctx.memory(lastSeen);
  const now = performance.now();
  if (isRebound || seen.digest !== digest) Object.assign(seen, { digest, since: now });

  const waitMs = seen.since + SETTLE_MS - now;
  if (waitMs > 0 && (isRebound || status.admission !== digest)) {
    status.admission = UNSETTLED;
    ctx.requeueAfter(waitMs);
    return SETTLING;
  }
  if (digest) status.admission = digest;
  else delete status.admission;
  return undefined;
}

function digestOf(versions: readonly string[]): string | undefined {
  if (versions.length === 0) return undefined;
  return createHash('sha256').update(versions.toSorted().join()).digest('hex').slice(0, 16);
}
