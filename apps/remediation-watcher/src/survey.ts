// The live reads that all of a pass's starts have in common: the check, and perhaps its nodes.
import { entry, liveIfUnedited, type Reads } from '@deckhands/kit';
import type { Check } from './api.ts';
import { MAX_IN_FLIGHT } from './names.ts';
import type { Decision } from './pass.ts';
import { Nodes, type SeenNode } from './views.ts';
import { Wait, type Worksite } from './worksite.ts';

/** Starts that follow each other this closely share their reads. */
const SHELF_LIFE_MS = 250;
/** With fewer healthy nodes than this to spare, a cache that is behind could hide a crossing. */
const SAFE_MARGIN = 10;
/** A larger pool is too much to list for a start. */
const LARGEST_POOL = 250;

/** Makes a pass's {@link Worksite.survey}. */
export function surveyor(ctx: Reads, check: Check, decision: Decision): Worksite['survey'] {
  let last: { askedAt: number; answer: Promise<SeenNode[] | undefined> } | undefined;
  return () => {
    const askedAt = performance.now();
    if (!last || askedAt - last.askedAt > SHELF_LIFE_MS) {
      const reads = Promise.all([poolIfClose(ctx, decision), confirmCheck(ctx, check)]);
      last = { askedAt, answer: reads.then(([pool]) => pool) };
    }
    return last.answer;
  };
}

async function poolIfClose(
  ctx: Reads,
  { observed: { nodes, policy }, healthy, minimum }: Decision,
): Promise<SeenNode[] | undefined> {
  if (healthy - minimum >= SAFE_MARGIN || nodes.length > LARGEST_POOL) return undefined;
  return ctx.live.list(Nodes, { selector: policy.selector });
}

async function confirmCheck(ctx: Reads, check: Check): Promise<void> {
  const live = await liveIfUnedited(ctx, check);
  const cap = entry(check.metadata.annotations, MAX_IN_FLIGHT);
  if (!live || entry(live.metadata.annotations, MAX_IN_FLIGHT) !== cap)
    throw new Wait('the check has just changed');
}
