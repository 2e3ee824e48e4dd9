// Keeps the ClusterOperator that an aggregate asks for, and no other.
import {
  AS_EXPECTED,
  controllerOf,
  getCondition,
  index,
  isNotInstalled,
  isNotSynced,
  isTerminating,
  jsonEqual,
  manifest,
  messageOf,
  TerminalError,
  Unavailable,
  withRuleToAdd,
  type Context,
  type SeenOf,
} from '@deckhands/kit';
import {
  ClusterOperator,
  ClusterStatusAggregate,
  TOLERATE_UNKNOWN,
  type WithoutSpec,
} from './api.ts';
import { clusterOperatorStatus, versionsOf, type Publication } from './cluster-operator.ts';

const ByOwner = index(ClusterOperator, (published) => {
  const owner = controllerOf(published);
  return owner ? [owner.uid] : [];
});

/** What an aggregate wants published, or a way to tell from what it has published already. */
type Wish = Publication | undefined | typeof asBefore;

/** For when the spec cannot be trusted: it keeps what there is, and makes and removes nothing. */
export function asBefore([published]: readonly SeenOf<typeof ClusterOperator>[]):
  | Publication
  | undefined {
  if (!published) return undefined;
  const publishUpgradeable = Boolean(getCondition(published.status?.conditions, 'Upgradeable'));
  return { name: published.metadata.name, publishUpgradeable, tolerateUnknown: TOLERATE_UNKNOWN };
}

/** Publishes the draft's status. A failure shows in `Published`, and leaves the verdict alone. */
export async function publish(
  draft: WithoutSpec,
  ctx: Context<'Published'>,
  wish: Wish,
): Promise<void> {
  const isInvolved = typeof wish === 'object' || ctx.conditions.get('Published') !== undefined;
  try {
    // Neither write may hold up the other: the verdict goes first, and its failure stops nothing.
    if (isInvolved && !ctx.planning) await ctx.save({ because: 'that is what this run found' });
  } finally {
    await keep(draft, ctx, wish).catch((error: unknown) => {
      if (!isInvolved && error instanceof Unavailable) return;
      if (typeof wish !== 'object' && isNotInstalled(error)) ctx.conditions.remove('Published');
      else reportFailure(ctx, error);
    });
  }
}

async function keep(draft: WithoutSpec, ctx: Context<'Published'>, wish: Wish): Promise<void> {
  const ours = ctx.lookup(ByOwner, draft.metadata.uid);
  const wanted = typeof wish === 'function' ? wish(ours) : wish;
  for (const old of ours.filter(({ metadata }) => metadata.name !== wanted?.name)) {
    await ctx.delete(old, { because: 'the aggregate no longer asks for it' });
  }
  if (!wanted) return ctx.conditions.remove('Published');
  await write(draft, wanted, ctx);
  ctx.conditions.set('Published', true, AS_EXPECTED, `As ClusterOperator ${wanted.name}`);
}

function reportFailure(ctx: Context<'Published'>, error: unknown): void {
  if (isNotSynced(error)) throw error;
  // These end with a change to something that was read, which wakes us.
  if (error instanceof Unavailable || error instanceof TerminalError) {
    return ctx.conditions.set('Published', false, error.reason, messageOf(error));
  }
  const message = withRuleToAdd(error, ['create', 'patch', 'delete']);
  ctx.conditions.set('Published', false, 'PublishFailed', message);
  ctx.retry();
}

async function write(draft: WithoutSpec, wanted: Publication, ctx: Context): Promise<void> {
  const { name } = wanted;
  let target = ctx.get(ClusterOperator, name);
  if (!target) {
    // If the aggregate is going or has gone, making it again would fight the garbage collector.
    const live = await liveAggregate(draft, ctx);
    if (!live || isTerminating(live)) {
      throw new TerminalError('Terminating', 'The aggregate is being deleted');
    }
    const labels = { 'app.kubernetes.io/managed-by': 'status-aggregator' };
    // The server would discard a status that was sent with it.
    const empty = manifest(ClusterOperator, { metadata: { name, labels }, spec: {} });
    target = await ctx.create(empty, { because: 'the aggregate asks for it' });
    if (ctx.planning) return;
  }
  const versions = versionsOf(draft);
  const mayMove = !jsonEqual(versions, target.status?.versions) && (await isStored(draft, ctx));
  await ctx.edit(
    target,
    (published) => {
      // Asked here, because after a conflict this is a newer object than the one in the cache.
      if (controllerOf(published)?.uid !== draft.metadata.uid) {
        throw new TerminalError('NameTaken', `ClusterOperator ${name} belongs to somebody else`);
      }
      const { status, deadlines } = clusterOperatorStatus(draft, wanted, published.status, ctx.now);
      published.status = mayMove ? { ...status, versions } : status;
      for (const time of deadlines) ctx.requeueAt(time);
    },
    { because: "it follows the aggregate's status" },
  );
}

/** A new leader's cache may hold an aggregate older than its ClusterOperator, with older versions. */
async function isStored(draft: WithoutSpec, ctx: Context): Promise<boolean> {
  if (ctx.planning) return true;
  const live = await liveAggregate(draft, ctx);
  return live !== undefined && jsonEqual(live.status?.versions, draft.status?.versions);
}

async function liveAggregate(
  { metadata }: WithoutSpec,
  ctx: Context,
): Promise<WithoutSpec | undefined> {
  const live = await ctx.live.get(ClusterStatusAggregate, metadata);
  return live?.metadata.uid === metadata.uid ? live : undefined;
}
