import { isTerminating, sampledGauge, type Context } from '@deckhands/kit';
import type { AWSCluster } from '../api/kinds.ts';
import type { Decision } from '../decide/index.ts';

const labels = ['namespace', 'name', 'load_balancer'] as const;
const COUNTS = [
  ['healthy', "An API load balancer's targets that pass its health check."],
  ['registered', "An API load balancer's targets, less those that are being deregistered."],
  ['wanted', 'How many healthy targets an API load balancer should have now.'],
] as const;
const GAUGES = COUNTS.map(([count, help]) => ({
  count,
  gauge: sampledGauge({ name: `deckhands_load_balancer_targets_${count}`, help, labels }),
}));

/** The counts last through the grace period, as conditions do, or each failed poll would reset an alert. */
export function reportTargets(
  awsCluster: AWSCluster,
  ctx: Pick<Context, 'memory' | 'report'>,
  { targets, outage }: Decision,
): void {
  const { namespace = '', name } = awsCluster.metadata;
  const memory = ctx.memory(lastCounts);
  if (!outage?.graceLeftMs || isTerminating(awsCluster)) memory.targets = targets;
  for (const [balancer, counts] of memory.targets ?? []) {
    for (const { count, gauge } of GAUGES) {
      ctx.report(gauge, { namespace, name, load_balancer: balancer }, counts[count]);
    }
  }
}

function lastCounts(): { targets?: Decision['targets'] } {
  return {};
}
