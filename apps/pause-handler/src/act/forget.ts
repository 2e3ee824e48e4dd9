// Strikes kinds off a policy. Nothing looks for its holds there again, and its finalizer goes with
// the last of them.
import {
  listed,
  listUnlessAbsent,
  mapEach,
  nameOf,
  Unavailable,
  type Context,
  type KubeObject,
  type LiveQuery,
} from '@deckhands/kit';
import { isMoved, parseKindText } from '../api/object.ts';
import type { StatusProblem } from '../api/policy.ts';
import type { Reason } from '../api/reasons.ts';
import { holdsOf, recordOf } from '../api/record.ts';
import { setTouchedKinds } from '../api/touched-kinds.ts';
import type { Decision } from '../decide/index.ts';
import type { FinishedKind } from '../decide/kinds.ts';
import { HELD } from '../observe/candidates.ts';
import { reachOf } from '../observe/choose.ts';
import type { Observed } from '../observe/index.ts';
import { kindProblem } from '../observe/kinds.ts';
import { sameSources, whyNot } from './premises.ts';

/** Strikes off the draft each kind that is confirmed to be finished, and says what is left. */
export async function forgetKinds(
  ctx: Context<string>,
  draft: KubeObject,
  { observed, kinds }: Decision,
): Promise<StatusProblem[]> {
  const problems = (await mapEach(kinds.finished, (kind) => confirm(ctx, observed, kind))).flat();
  const finished = new Set(kinds.finished.map(({ name }) => name));
  for (const { object, impact } of problems) if (impact !== 'None') finished.delete(object);
  const remaining = kinds.touched.filter((name) => !finished.has(name));
  setTouchedKinds(draft, remaining);
  return problems;
}

async function confirm(
  ctx: Context<string>,
  observed: Observed,
  { name, searched = parseKindText(name), vanished }: FinishedKind,
): Promise<StatusProblem[]> {
  const query: LiveQuery = {
    namespace: reachOf(observed.policy),
    selector: HELD,
    metadataOnly: true,
  };
  const held = ctx.question(async (live) => {
    const all = await listUnlessAbsent(live, searched, () => live.list(searched, query));
    return all?.filter((object) => !isMoved(object)) ?? [];
  });
  const mayStay = new Set(vanished.map(({ id }) => id));
  const isRestored = held.premise(`no ${name} is left to restore`, (objects) =>
    objects.every((each) => holdsOf(each, observed.id).every(({ cause }) => mayStay.has(cause))),
  );
  const given = [isRestored, sameSources(ctx, observed, [...new Set(vanished)])];

  const [found, why] = await Promise.all([ctx.attempt(() => held.answer()), whyNot(ctx, given)]);
  const kept = { object: name, impact: 'ReadyFalse' } as const;
  if (found instanceof Unavailable) return [{ ...kindProblem(found), ...kept }];
  if (why) return [{ ...why, ...kept }];
  ctx.saveOnlyIf(...given);
  const damaged = listed(found.filter((each) => recordOf(each) instanceof Error).map(nameOf));
  const left = listed(found.filter((each) => holdsOf(each, observed.id).length > 0).map(nameOf));
  const remark = (reason: Reason, message: string): StatusProblem[] =>
    message ? [{ object: name, reason, message, impact: 'None' }] : [];
  return [
    ...remark(
      'BadRecord',
      damaged && `Cannot open the record of ${damaged}, so a hold there stays`,
    ),
    ...remark('HoldsKept', left && `Left ${left} paused, because a paused source has vanished`),
  ];
}
