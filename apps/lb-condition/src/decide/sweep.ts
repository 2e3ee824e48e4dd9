// Whether a cluster that the management cluster does not have is gone, or alive elsewhere.
import { timestamp } from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import type { Resource } from '../observe/aws/model.ts';
import { inOrder } from '../observe/aws/owned.ts';
import { capaRoleIn } from '../observe/aws/tags.ts';
import type { Group, Tagged } from '../observe/sweep/groups.ts';
import type { Signs, Survey } from '../observe/sweep/survey.ts';

const VERDICTS = ['Gone', 'Unknown', 'NotOurs'] as const;

/** AWS keeps a time of creation only for load balancers. */
export interface Aged {
  readonly createdAt?: string;
  readonly ageSeconds?: number;
}

/** What is tagged for one cluster in one VPC. Its age is that of its oldest load balancer. */
export interface SweptCluster extends Aged {
  readonly name: string;
  readonly vpcId: string | undefined;
  readonly verdict: (typeof VERDICTS)[number];
  readonly evidence: readonly string[];
  readonly resources: readonly (Omit<Resource, 'vpcId'> & Aged)[];
}

export interface SweptRegion extends Omit<Survey, 'strangers'> {
  /** `Clean` only if all of it was read, and every cluster in it is alive. */
  readonly verdict: 'Clean' | 'Leftovers' | 'Unknown';
  readonly clusters: readonly SweptCluster[];
}

export function judgeRegion(
  { strangers, ...rest }: Survey,
  now: Date,
  minAgeMs: number,
): SweptRegion {
  const clusters = strangers
    .map((group) => judgeCluster(group, now, minAgeMs))
    .toSorted(
      (a, b) =>
        VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict) || compareText(a.name, b.name),
    );
  const has = (verdict: SweptCluster['verdict']): boolean =>
    clusters.some((each) => each.verdict === verdict);
  const otherwise = has('Unknown') || rest.problems.length > 0 ? 'Unknown' : 'Clean';
  return { ...rest, verdict: has('Gone') ? 'Leftovers' : otherwise, clusters };
}

function judgeCluster(group: Group & Signs, now: Date, minAgeMs: number): SweptCluster {
  const { names, vpcId, resources } = group;
  const aged = (time: number): Aged =>
    time === Infinity
      ? {}
      : {
          createdAt: timestamp(time),
          ageSeconds: Math.max(Math.floor((now.getTime() - time) / 1000), 0),
        };
  return {
    name: names.join(', '),
    vpcId,
    ...verdictOn(group, now, minAgeMs),
    ...aged(resources.reduce((oldest, each) => Math.min(oldest, createdAt(each)), Infinity)),
    resources: inOrder(
      resources.map((each) => ({
        type: each.type,
        id: each.id,
        name: each.name,
        ...aged(createdAt(each)),
      })),
    ),
  };
}

function verdictOn(
  { instances, hasEksCluster, hasHealthyTarget, resources }: Group & Signs,
  now: Date,
  minAgeMs: number,
): Pick<SweptCluster, 'verdict' | 'evidence'> {
  const signs = [
    [instances, instances === 1 ? '1 instance' : `${instances} instances`, 'instance'],
    [hasEksCluster, 'an EKS cluster', 'EKS cluster'],
    [hasHealthyTarget, 'a healthy target', 'healthy target'],
  ] as const;
  const alive = signs.flatMap(([seen, some]) => (seen ? [some] : []));
  if (alive.length > 0) return { verdict: 'NotOurs', evidence: alive };

  const evidence = signs.map(([seen, , one]) =>
    seen === undefined ? `${one}s not read` : `no ${one}`,
  );
  // CAPA makes the API load balancer some minutes before the first instance.
  const mayBeStarting = resources.some(
    (each) =>
      'createdAt' in each &&
      capaRoleIn(each.tags) === 'apiserver' &&
      now.getTime() - createdAt(each) < minAgeMs,
  );
  if (mayBeStarting)
    evidence.push('may be starting: its API load balancer is younger than --min-age');
  const isProven = !mayBeStarting && signs.every(([seen]) => seen !== undefined);
  return { verdict: isProven ? 'Gone' : 'Unknown', evidence };
}

function createdAt(resource: Tagged): number {
  return ('createdAt' in resource ? resource.createdAt : undefined) ?? Infinity;
}
