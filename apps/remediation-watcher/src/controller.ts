import {
  can,
  controller,
  jsonEqual,
  keyText,
  thaw,
  timestamp,
  truncate,
  Unavailable,
  wholeView,
  type Controller,
} from '@deckhands/kit';
import { Lease, Namespace, Node } from '@deckhands/kit/kinds';
import { NodeHealthCheck, type Check } from './api.ts';
import { Doubts, LONGEST_PASS_MS } from './doubts.ts';
import { leadingNhc } from './observe.ts';
import { Machine, PLATFORM_VIEWS } from './openshift.ts';
import * as say from './report.ts';
import { newMemory, review } from './review.ts';
import { newLock, type Shared } from './shared.ts';
import { Checks, NhcLeaders, Nodes, Webhooks } from './views.ts';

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
    const message = `NHC (${truncate(nhc.holder ?? '', 300)}) holds the Lease ${keyText(nhc.metadata)}`;
    say.reportNotReady(ctx, { reason: 'StandingDown', message });
    // The rest of the status, storms included, is NHC's to write.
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
