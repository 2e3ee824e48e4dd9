// Carries out a decision. Nodes are worked on side by side, and each fails alone.
import {
  backoff,
  isNotSynced,
  mapEach,
  messageOf,
  nameOf,
  setAnnotation,
  settleEach,
  withRuleToAdd,
} from '@deckhands/kit';
import { confirmRemoval } from './confirm.ts';
import { countOld, countRemoval } from './metrics.ts';
import { OLD_FLAG } from './names.ts';
import type { Action, Decision, Setback } from './pass.ts';
import { start } from './start.ts';
import { holdLease, Wait, type Worksite } from './worksite.ts';

const NODES_AT_ONCE = 16;

/** Does what was decided, and notes in `setbacks` each node for which that did not work. */
export async function act(
  site: Worksite,
  { verdicts, observed }: Decision,
  setbacks: Map<string, Setback>,
): Promise<void> {
  const results = await settleEach(
    verdicts.filter(({ actions }) => actions.length > 0),
    // One at a time, since two may touch one object. A chore that fails does not stop the rest.
    ({ actions }) => mapEach(actions, (action) => perform(site, action), 1),
    NODES_AT_ONCE,
  );

  for (const result of results) {
    if (result.ok) continue;
    const { item, error } = result;
    if (isNotSynced(error)) throw error;
    const attempts = (setbacks.get(item.node)?.attempts ?? 0) + 1;
    setbacks.set(item.node, {
      message: withRuleToAdd(error, /cannot (\w+) resource/.exec(messageOf(error))?.slice(1) ?? []),
      isFailure: !(error instanceof Wait),
      attempts,
      retryAt: Date.now() + backoff(attempts, 250, 30_000),
    });
  }
  for (const [node, { retryAt }] of setbacks) if (retryAt <= observed.now) setbacks.delete(node);
}

async function perform(site: Worksite, action: Action): Promise<void> {
  const { ctx } = site;
  const { because } = action;
  switch (action.type) {
    case 'start':
      return start(site, action, because);
    case 'holdLease':
      return holdLease(site, action.node, action.termMs, because);
    case 'releaseLease': {
      // A takeover keeps the uid, so only the version shows that the lease is still ours.
      const { resourceVersion } = action.lease.metadata;
      await ctx.delete(action.lease, { because, resourceVersion });
      return;
    }
    case 'annotate': {
      const { object, key, value } = action;
      await ctx.edit(object, (draft) => setAnnotation(draft, key, value), { because });
      return;
    }
    case 'flagOld':
      await ctx.edit(action.object, (old) => setAnnotation(old, OLD_FLAG, 'flagon'), { because });
      return countOld(action.object);
    case 'remove': {
      const { object } = action;
      await confirmRemoval(site, action);
      if ((await ctx.delete(object, { because, perishable: true })) === 'gone') return;
      countRemoval(object);
      const message = `Deleted ${nameOf(object)} for node ${object.node}: ${because}`;
      site.announce({ reason: 'RemediationRemoved', message });
    }
  }
}
