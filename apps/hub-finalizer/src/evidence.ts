// The live reads that come before a write, shared by the targets of one pass.
import { jsonEqual, kindOf, liveIfUnedited, Recent } from '@deckhands/kit';
import type { DeletionGuard, Guard, GuardContext } from './api.ts';
import type { Census } from './dependents.ts';
import { targetLens } from './targets.ts';
import type { Observed } from './views.ts';

/** A check that takes longer is made again. */
const SLOW_CHECK_MS = 500;
const MAX_SLOW_CHECKS = 3;

/** What the server itself says. */
export interface Evidence {
  /** A target as the server has it, unless it or its guard is no longer as this pass saw it. */
  confirm(target: Observed): Promise<Observed | undefined>;
  /** The same test, to ask before each of many writes that no precondition ties to the target. */
  recheck(target: Observed): () => Promise<boolean>;
  census(): Promise<Census>;
}

/** Prepares live reads, and makes none until asked. */
export function evidenceFor(ctx: GuardContext, guard: DeletionGuard, cached: Census): Evidence {
  const { metadataOnly } = targetLens(guard);

  async function isGuardCurrent(): Promise<boolean> {
    return (await liveIfUnedited(ctx, guard)) !== undefined;
  }
  async function confirm(
    target: Observed,
    checkGuard: () => Promise<boolean>,
  ): Promise<Observed | undefined> {
    const [live, isCurrent] = await Promise.all([
      ctx.live.get(kindOf(target), target.metadata, { metadataOnly }),
      checkGuard(),
    ]);
    return live && isAsJudged(live, target, guard) && isCurrent ? live : undefined;
  }
  async function confirmPromptly(target: Observed): Promise<boolean> {
    for (let checks = 1; ; checks++) {
      const staleAt = Date.now() + SLOW_CHECK_MS;
      if (!(await confirm(target, isGuardCurrent))) return false;
      // One answer ages while the other read is throttled.
      if (Date.now() < staleAt || checks === MAX_SLOW_CHECKS) return true;
    }
  }

  const guardCheck = new Recent(isGuardCurrent);
  const census = new Recent(() => cached.live());
  return {
    confirm: (target) => confirm(target, () => guardCheck.fresh()),
    recheck(target) {
      const check = new Recent(() => confirmPromptly(target));
      return () => check.fresh();
    },
    census: () => census.fresh(),
  };
}

/** Whether a guard would see no difference between a whole object and a target that it judged. */
export function isAsJudged(live: Observed, target: Observed, guard: Guard): boolean {
  return jsonEqual(targetLens(guard).project(live), target);
}
