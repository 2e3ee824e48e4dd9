import { ensure, timestamp, type Context } from '@deckhands/kit';
import { startTime, type Holder } from './record.ts';

function newStarts(): { byCause?: ReadonlyMap<string, string> } {
  return {};
}

/**
 * When each pause began: as its oldest hold says, or else as remembered, or else now. `reported` is
 * the oldest start in the policy's status, which is all that a new process has to remember by.
 */
export function startsOf(
  ctx: Pick<Context, 'memory' | 'now'>,
  holds: readonly Holder[],
  causes: ReadonlyMap<string, unknown>,
  reported: string | undefined,
): Map<string, string> {
  const starts = new Map<string, string>();
  for (const { cause, since } of holds) {
    if (since < ensure(starts, cause, () => since)) starts.set(cause, since);
  }
  const memory = ctx.memory(newStarts);
  const earlier = memory.byCause ? undefined : startTime.safeParse(reported).data;
  // If no hold is that old, it was a pause with no targets.
  const isInherited = earlier !== undefined && holds.every(({ since }) => since > earlier);
  const fallback = isInherited ? earlier : timestamp(ctx.now);
  for (const cause of causes.keys())
    ensure(starts, cause, () => memory.byCause?.get(cause) ?? fallback);
  memory.byCause = new Map([...starts].filter(([cause]) => causes.has(cause)));
  return starts;
}
