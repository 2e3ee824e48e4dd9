// A sweep, for people.
import type { Block, Line, Tree } from '@deckhands/kit';
import type { Aged, SweptCluster, SweptRegion } from '../decide/sweep.ts';

/** What `-o json` prints. */
export interface Sweep {
  /** How many clusters the management cluster has, if it was asked. */
  readonly knownClusters: number | undefined;
  readonly regions: readonly SweptRegion[];
}

const REGIONS = {
  Clean: { text: 'clean', tone: 'good' },
  Leftovers: { text: 'has leftovers', tone: 'bad' },
  Unknown: { text: 'unknown', tone: 'warning' },
} as const;

const CLUSTERS = {
  Gone: { text: 'gone', tone: 'bad' },
  Unknown: { text: 'unknown', tone: 'warning' },
  NotOurs: { text: 'not ours', tone: 'quiet' },
} as const;

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

export function printSweep({ knownClusters, regions }: Sweep): Block[] {
  const text =
    knownClusters === undefined
      ? 'No management cluster was asked.'
      : `Clusters on AWS in the management cluster: ${knownClusters}. Those are not listed.`;
  return [...regions.map(regionTree), { text, tone: 'quiet' }];
}

function regionTree({ region, account, verdict, problems, clusters }: SweptRegion): Tree {
  return {
    label: [account ? `${region} of account ${account}: ` : `${region}: `, REGIONS[verdict]],
    children: [
      ...problems.map((text) => leaf({ text, tone: 'warning' })),
      ...clusters.map(clusterTree),
    ],
  };
}

/** What a live cluster has is not shown, so that nobody takes it for something to delete. */
function clusterTree(cluster: SweptCluster): Tree {
  const { name, vpcId, verdict, evidence, resources } = cluster;
  const shown = verdict === 'NotOurs' ? [] : resources;
  return {
    label: [
      vpcId ? `${name} in ${vpcId}: ` : `${name}: `,
      CLUSTERS[verdict],
      ` (${evidence.join(', ')})`,
    ],
    children: shown.map((each) => {
      // An ARN holds the name, and EC2's ids do not.
      const label = each.type === 'security group' ? `${each.id} (${each.name})` : each.id;
      return leaf(`${each.type} ${label}${ageText(each)}`);
    }),
  };
}

function ageText({ ageSeconds }: Aged): string {
  if (ageSeconds === undefined) return '';
  const [unit, seconds] = UNITS.find(([, size]) => ageSeconds >= 2 * size) ?? ['s', 1];
  return `, ${Math.floor(ageSeconds / seconds)}${unit} old`;
}

function leaf(label: Line): Tree {
  return { label, children: [] };
}
