// One pass over a check: it reads, decides, acts, and reports what then holds.
import { messageOf, nameOf } from '@deckhands/kit';
import { act } from './act.ts';
import type { Check } from './api.ts';
import { decide } from './decide.ts';
import { leadingNhc, observe } from './observe.ts';
import type { Decision, History, Setback, Start } from './pass.ts';
import { policyOf, type Policy } from './policy.ts';
import { invalidSpec, readTemplates } from './read-templates.ts';
import * as say from './report.ts';
import type { Shared } from './shared.ts';
import { disabledStatus, statusOf } from './status.ts';
import { surveyor } from './survey.ts';
import { Checks, Nodes } from './views.ts';
import type { Worksite } from './worksite.ts';

/** A start is decided again if its decision is older than this, or than five times what that took. */
const SHELF_LIFE_MS = 50;
/** How soon to look again at work that a pass's own writes made due. */
const FOLLOW_UP_MS = 250;

/** What a check remembers between passes. */
interface Memory {
  illnesses: History['illnesses'];
  readonly setbacks: Map<string, Setback>;
  /** The conditions record it too, but a write to them can fail. */
  storm?: History['storm'] | undefined;
}

/** A check's memory before its first pass. */
export function newMemory(): Memory {
  return { illnesses: new Map(), setbacks: new Map() };
}

/** Decides, acts, and returns the status that then holds. */
export async function review(
  check: Check,
  ctx: say.CheckContext,
  history: History,
  shared: Shared,
): Promise<Check['status']> {
  const memory = ctx.memory(newMemory);
  const { setbacks } = memory;
  const asRead = ctx.get(Checks, check.metadata.name);

  let policy: Policy;
  try {
    policy = policyOf(check);
  } catch (error) {
    const problem = invalidSpec(messageOf(error));
    say.reportDisabled(ctx, problem);
    return disabledStatus(problem);
  }

  const templates = await readTemplates(ctx, policy);
  let staleAt = 0;
  const look = (): Decision => {
    const begun = Date.now();
    const decision = decide(observe(ctx, policy, templates, shared), history);
    history = { setbacks, illnesses: decision.illnesses, storm: decision.storm };
    staleAt = begun + Math.max(SHELF_LIFE_MS, 5 * (Date.now() - begun));
    return decision;
  };
  await shared.doubts.settleAbsent(ctx);
  let latest = look();
  if (latest.verdicts.some(({ actions }) => actions.length > 0) || setbacks.size > 0) {
    const isStillWanted: Worksite['isStillWanted'] = (start, nodes) => {
      if (Date.now() > staleAt) latest = look();
      // This read throws if the watch on nodes has broken.
      if (!ctx.get(Nodes, start.node.metadata.name)) return false;
      if (ctx.get(Checks, policy.check) !== asRead) return false;
      if (!ctx.planning && leadingNhc(ctx, shared)) return false;
      const onLiveNodes = nodes ? decide({ ...latest.observed, nodes }, history) : latest;
      return includesStart(latest, start) && includesStart(onLiveNodes, start);
    };
    const { observed } = latest;
    const announce = say.announce.bind(undefined, ctx);
    const survey = surveyor(ctx, check, latest);
    say.announceNotes(ctx, latest);
    await act({ ctx, check, observed, shared, survey, isStillWanted, announce }, latest, setbacks);
    latest = look();
  }

  memory.illnesses = latest.illnesses;
  memory.storm = latest.storm;
  say.report(ctx, latest, setbacks);
  if (latest.wakeAt < Infinity) ctx.requeueAt(latest.wakeAt);
  const hasMore = latest.verdicts.some(({ node, actions }) => actions[0] && !setbacks.has(node));
  if (hasMore && !ctx.planning) ctx.requeueAfter(FOLLOW_UP_MS);
  return statusOf(latest, Buffer.byteLength(JSON.stringify([check.metadata, check.spec])));
}

function includesStart({ verdicts }: Decision, { node, address }: Start): boolean {
  const actions = verdicts.find((verdict) => verdict.node === node.metadata.name)?.actions ?? [];
  return actions.some((each) => each.type === 'start' && nameOf(each.address) === nameOf(address));
}
