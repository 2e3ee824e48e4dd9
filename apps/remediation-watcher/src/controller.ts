import {
  can,
  controller,
  jsonEqual,
  keyText,
  messageOf,
  nameOf,
  thaw,
  timestamp,
  Unavailable,
  wholeView,
  type Controller,
} from '@deckhands/kit';
import { Lease, Namespace, Node } from '@deckhands/kit/kinds';
import { act } from './act.ts';
import { NodeHealthCheck, type Check } from './api.ts';
import { decide } from './decide.ts';
import { Doubts, LONGEST_PASS_MS } from './doubts.ts';
import { leadingNhc, observe } from './observe.ts';
import { Machine, PLATFORM_VIEWS } from './openshift.ts';
import type { Decision, History, Setback, Start } from './pass.ts';
import { policyOf, type Policy } from './policy.ts';
import { invalidSpec, readTemplates } from './read-templates.ts';
import * as say from './report.ts';
import { newLock, type Shared } from './shared.ts';
import { disabledStatus, statusOf } from './status.ts';
import { Checks, NhcLeaders, Nodes, Webhooks } from './views.ts';

/** A start is decided again if its decision is older than this, or than five times what that took. */
const SHELF_LIFE_MS = 50;
/** How soon to look again at work that a pass's own writes made due. */
const FOLLOW_UP_MS = 250;

/** What the command line sets. */
interface Settings extends Pick<Shared, 'leaseNamespace' | 'nhcNamespace'> {
  /** How long the server may work on a request. */
  readonly longestRequestMs: number;
}

/** The controller for every check. */
export function checksController(settings: Settings): Controller {
  const { leaseNamespace, nhcNamespace, longestRequestMs } = settings;
  const shared: Shared = {
    leaseNamespace,
    NodeLeases: wholeView(Lease, { namespace: leaseNamespace }),
    nhcNamespace,
    doubts: new Doubts(longestRequestMs),
    kindsInUse: new Map(),
    alone: newLock(),
  };
  const run = async (check: Check, ctx: say.CheckContext): Promise<void> => {
    const failure = await ctx.attempt(() => reconcile(check, ctx, shared));
    if (!(failure instanceof Unavailable)) return;
    say.reportNotReady(ctx, { reason: 'SafetyCheckUnanswered', message: failure.message });
    throw failure;
  };
  return controller(NodeHealthCheck, {
    conditions: say.CONDITIONS,
    reads: [Nodes, Checks, NhcLeaders, Webhooks, ...PLATFORM_VIEWS],
    timeoutMs: LONGEST_PASS_MS,
    rights: [
      can(Node, ['patch']),
      // The leases' namespace may not exist yet, so a Role in it could not be installed.
      can(Lease, ['get', 'list', 'watch', 'create', 'patch', 'delete']),
      can(Namespace, ['create']),
      can(Machine, ['get']),
    ],
    reconcile: run,
    // NHC's CRD stores specs that ours would refuse. `review` disables those checks.
    reconcileInvalid: run,
  });
}

async function reconcile(check: Check, ctx: say.CheckContext, shared: Shared): Promise<void> {
  // An illness counts as unbroken only across passes that saw the nodes, so only they hand it on.
  const memory = ctx.memory(newMemory);
  const history = { ...memory, storm: memory.storm ?? say.recordedStorm(ctx) };
  memory.illnesses = new Map();

  const nhc = leadingNhc(ctx, shared);
  if (nhc) {
    const message = `NHC (${nhc.holder}) holds the Lease ${keyText(nhc.metadata)}`;
    say.reportNotReady(ctx, { reason: 'StandingDown', message });
    // The rest of the status is NHC's to write.
    memory.storm = undefined;
    if (!ctx.planning) return ctx.requeueAt(nhc.expiresAt);
    ctx.explain(`${message}, so what follows would happen only once it has stopped`);
  }

  const before = thaw<Check['status']>(check.status);
  if (!nhc) say.reportWebhook(ctx);
  const fields = await review(check, ctx, history, shared);
  check.status = { ...check.status, ...fields };
  if (!jsonEqual(before, check.status)) check.status.lastUpdateTime = timestamp(ctx.now);
}

/** Decides, acts, and returns the status that then holds. */
async function review(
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
    const isStillWanted = (start: Start): boolean => {
      if (Date.now() > staleAt) latest = look();
      // This read throws if the watch on nodes has broken.
      if (!ctx.get(Nodes, start.node.metadata.name)) return false;
      if (ctx.get(Checks, policy.check) !== asRead) return false;
      return (ctx.planning || !leadingNhc(ctx, shared)) && includesStart(latest, start);
    };
    const { observed } = latest;
    const announce = say.announce.bind(undefined, ctx);
    say.announceNotes(ctx, latest);
    await act({ ctx, check, observed, shared, isStillWanted, announce }, latest, setbacks);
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

interface Memory {
  illnesses: History['illnesses'];
  readonly setbacks: Map<string, Setback>;
  /** The conditions record it too, but a write to them can fail. */
  storm?: History['storm'] | undefined;
}

function newMemory(): Memory {
  return { illnesses: new Map(), setbacks: new Map() };
}
