import { AS_EXPECTED, type Context } from '@deckhands/kit';
import type { PublishOutcome } from '../act/publish.ts';

/** A failure to publish shows in `Published`, and leaves the other conditions alone. */
export function reportPublished(
  { conditions }: Context<'Published'>,
  outcome: PublishOutcome,
): void {
  const { name, problem } = outcome;
  if (problem) conditions.set('Published', false, problem.reason, problem.message);
  else if (name) conditions.set('Published', true, AS_EXPECTED, `As ClusterOperator ${name}`);
  else conditions.remove('Published');
}
