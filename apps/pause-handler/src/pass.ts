// One pass over a policy: it reads, decides, writes the targets, and reports on the draft.
import { isTerminating, type Context } from '@deckhands/kit';
import { policyId, type Policy } from './api.ts';
import { forgetKinds } from './forget.ts';
import { causesOf, decider } from './intent.ts';
import { blockMove, unmovableKinds } from './move.ts';
import { holdsOf } from './record.ts';
import { report, type Findings } from './report.ts';
import { readSource, sourcesOf, type Source, type SourceRef } from './sources.ts';
import { startsOf } from './starts.ts';
import { survey } from './survey.ts';
import type { Switch } from './switches.ts';
import { writeTargets } from './write.ts';

/** Brings a policy's targets in line with it. A deleted policy wants no holds. */
export async function pass(
  ctx: Context<'Paused' | 'Ready'>,
  policy: Policy,
  switches: readonly Switch[],
): Promise<Findings> {
  const id = policyId(policy);
  const sources = isTerminating(policy) ? [] : sourcesOf(ctx, policy);
  // A move looks for block-move only before it pauses, so that is saved ahead of any restore.
  const [source] = sources;
  if (policy.spec.blockMove && source && source.state !== 'Paused') blockMove(policy, true);
  const causes = causesOf(policy, sources);
  const found = survey(ctx, policy, sources, switches);
  const warnings = policy.spec.blockMove ? unmovableKinds(ctx, found) : [];

  const holds = found.targets.flatMap(({ object }) => holdsOf(object, id));
  const starts = startsOf(ctx, holds, causes, policy.status?.pausedSince);
  const read = (ref: SourceRef): Source => readSource(ctx, ref);
  const situation = { policy, id, sources, causes, read, starts };

  const outcomes = await writeTargets(ctx, situation, found.targets.map(decider(situation)));
  const findings = { ...found, ...situation, outcomes, warnings };
  await forgetKinds(ctx, findings);
  report(ctx, findings);
  return findings;
}
