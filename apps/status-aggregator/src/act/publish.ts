// Keeps the ClusterOperator that an aggregate asks for, and no other.
import {
  controllerOf,
  manifest,
  nameOf,
  TerminalError,
  Unavailable,
  withRuleToAdd,
  type Context,
  type Problem,
} from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { ClusterOperator, ClusterStatusAggregate, type WithoutSpec } from '../api/kinds.ts';
import { clusterOperatorStatus, versionsOf, type Publishing } from '../decide/publishing.ts';
import { ClusterOperators } from '../observe/cluster-operators.ts';

const labels = { 'app.kubernetes.io/managed-by': 'status-aggregator' };

/** The name under which the aggregate is to be published, if any, and why it is not. */
export type PublishOutcome = Readonly<{ name: string | undefined; problem: Problem | undefined }>;

/** Publishes the draft's status. Only a failure to save the draft itself is thrown. */
export async function publish(
  ctx: Context,
  draft: WithoutSpec,
  decision: Publishing,
): Promise<PublishOutcome> {
  const isInvolved = decision.wanted ?? decision.blockedBy ?? decision.obsolete?.[0];
  let problem: Problem | undefined;
  try {
    // Neither write may hold up the other: the aggregate goes first, and its failure stops nothing.
    if (isInvolved && !ctx.planning) await ctx.save({ because: 'that is what this run found' });
  } finally {
    problem = await write(ctx, draft, decision).catch((error: unknown) => problemOf(ctx, error));
  }
  if (problem instanceof Unavailable && problem.reason === 'NotSynced') throw problem;
  return { name: decision.wanted?.name, problem };
}

async function write(
  ctx: Context,
  draft: WithoutSpec,
  { wanted, existing, obsolete = [], blockedBy }: Publishing,
): Promise<Problem | undefined> {
  const given = [ctx.unedited];
  for (const old of obsolete) {
    await ctx.delete(old, { given, because: 'the aggregate no longer asks for it' });
  }
  if (!wanted) return blockedBy;
  // The server would discard a status that was sent with it.
  const empty = manifest(ClusterOperator, { metadata: { name: wanted.name, labels }, spec: {} });
  if (!existing) await ctx.create(empty, { given, because: 'the aggregate asks for it' });
  const target = existing ?? ctx.get(ClusterOperators, wanted.name);
  // What `plan` has only pretended to create cannot be edited.
  if (!target) return undefined;

  const versions = versionsOf(draft);
  // A new leader's cache may hold an aggregate older than its ClusterOperator, with older versions.
  const areStored = ctx.premise('the aggregate has stored these versions', async (live) => {
    const stored = ctx.planning ? draft : await live.get(ClusterStatusAggregate, draft.metadata);
    return stored?.metadata.uid === draft.metadata.uid && jsonEqual(versionsOf(stored), versions);
  });
  // The conditions are written whatever the answer.
  const mayMove =
    !jsonEqual(versions, target.versions) && (await ctx.attempt(() => areStored.holds()));
  await ctx.edit(
    target,
    (published) => {
      // Asked here, because after a conflict this is a newer object than the one in the cache.
      if (controllerOf(published)?.uid !== draft.metadata.uid) {
        throw new TerminalError('NameTaken', `${nameOf(published)} belongs to somebody else`);
      }
      const { status, deadlines } = clusterOperatorStatus(draft, wanted, published.status, ctx.now);
      published.status = mayMove === true ? { ...status, versions } : status;
      for (const time of deadlines) ctx.requeueAt(time);
    },
    { given: mayMove === true ? [areStored] : [], because: "it follows the aggregate's status" },
  );
  return mayMove instanceof Unavailable ? mayMove : undefined;
}

function problemOf(ctx: Context, error: unknown): Problem {
  // These end with a change to something that was read, or the kit retries them by itself.
  if (error instanceof Unavailable || error instanceof TerminalError) return error;
  ctx.retry();
  return { reason: 'PublishFailed', message: withRuleToAdd(error, ['create', 'patch', 'delete']) };
}
