// Strikes kinds off a policy. Nothing looks for its holds there again, so this is confirmed live.
import {
  hasAnnotation,
  isTerminating,
  listed,
  listUnlessAbsent,
  mapEach,
  nameOf,
  Unavailable,
  type Context,
} from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import { reachOf } from './choose.ts';
import { RECHECK_MS, sawAsItIs } from './confirm.ts';
import type { Situation } from './intent.ts';
import { parseKindText, setTouchedKinds, touchedKinds } from './kinds.ts';
import { isStill } from './premises.ts';
import { HELD_SELECTOR, holdsOf, recordOf } from './record.ts';
import type { Findings } from './report.ts';
import type { Source } from './sources.ts';
import type { Outcome } from './standing.ts';
import { kindProblem, type SurveyedKind } from './survey.ts';

/** Strikes off the touched kinds that the policy no longer names and has nothing to restore in. */
export async function forgetKinds(ctx: Context<string>, findings: Findings): Promise<void> {
  const { policy, id, kinds, outcomes } = findings;
  const isDeleted = isTerminating(policy);
  const remaining = new Set(touchedKinds(policy));
  for (const kind of kinds) {
    if (!remaining.has(kind.name) || (kind.isInSpec && !isDeleted)) continue;
    const ofKind = outcomes.filter(({ decision }) => decision.target.kind === kind);
    // A deleted policy leaves the holds of a source that has vanished.
    const vanished = ofKind
      .flatMap(({ decision }) => decision.stranders)
      .filter(({ state }) => isDeleted && state === 'NotFound');
    if (ofKind.flatMap(({ object }) => holdsOf(object, id)).length > vanished.length) continue;
    // Nothing can be held in a kind that the policy cannot reach.
    if (kind.problem?.reason === 'ClusterScoped') remaining.delete(kind.name);
    if (!kind.searched && kind.problem && kind.problem.reason !== 'NotInstalled') continue;

    const isClear = await ctx.attempt(
      async () => (await sawAllHolds(ctx, findings, kind, ofKind)) && areMissing(ctx, vanished),
    );
    if (isClear instanceof Unavailable) kind.problem = kindProblem(kind.name, isClear);
    else if (isClear) remaining.delete(kind.name);
    else ctx.requeueAfter(RECHECK_MS);
  }
  setTouchedKinds(policy, remaining);
}

async function areMissing(ctx: Context<string>, sources: readonly Source[]): Promise<boolean> {
  const distinct = [...new Map(sources.map((source) => [source.id, source])).values()];
  return (await mapEach(distinct, (source) => isStill(ctx, source))).every(Boolean);
}

async function sawAllHolds(
  ctx: Context<string>,
  { id, policy }: Situation,
  { name, searched }: SurveyedKind,
  outcomes: readonly Outcome[],
): Promise<boolean> {
  const kind = searched?.kind ?? parseKindText(name);
  const query = {
    namespace: reachOf(policy),
    selector: HELD_SELECTOR,
    metadataOnly: true,
  } as const;
  const all = await listUnlessAbsent({ live: ctx.live }, kind, () => ctx.live.list(kind, query));
  const live = all?.filter((each) => !hasAnnotation(each, DELETE_FOR_MOVE_ANNOTATION)) ?? [];
  const wasSeen = sawAsItIs(outcomes);
  if (live.some((each) => holdsOf(each, id).length > 0 && !wasSeen(each))) return false;
  const damaged = live.filter((each) => recordOf(each) instanceof Error).map(nameOf);
  if (damaged.length > 0) {
    const message = `Cannot open the record of ${listed(damaged)}, so a hold there stays`;
    ctx.event({ type: 'Warning', reason: 'BadRecord', message });
  }
  return true;
}
