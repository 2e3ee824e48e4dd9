import { hasAnnotation, type ReleaseContext } from '@deckhands/kit';
import { Node } from '@deckhands/kit/kinds';
import { uncordon } from '../act/cordon.ts';
import { NodeHealthCheck } from '../api/check.ts';
import { CORDONED_AT } from '../api/node-action.ts';

/** The conditions that NHC does not know, and so would leave to go stale. */
const OURS = new Set(['Ready', 'LeftoverWebhook']);

/** Lifts our cordons, which nobody else would, and takes our conditions off the checks. */
export async function release(
  ctx: Pick<ReleaseContext<never>, 'live' | 'objectsOf' | 'editEach'>,
): Promise<void> {
  const nodes = await ctx.live.list(Node, { metadataOnly: true });
  const cordoned = nodes.filter((node) => hasAnnotation(node, CORDONED_AT));
  await ctx.editEach(cordoned, uncordon, { because: 'nothing will be left to lift its cordon' });
  await ctx.editEach(
    await ctx.objectsOf(NodeHealthCheck),
    ({ status }) => {
      if (status?.conditions)
        status.conditions = status.conditions.filter(({ type }) => !OURS.has(type));
    },
    { because: 'nothing will keep these conditions true' },
  );
}
