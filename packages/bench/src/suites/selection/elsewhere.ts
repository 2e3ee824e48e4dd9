// A tenant's few objects, first in an empty cluster and then with many in another namespace.
import { listAt, mapEach, valueAt, type AnyObject, type Reference } from '@deckhands/kit';
import { range } from '../../inputs.ts';
import { median } from '../../results.ts';
import { peakMiB } from '../../usage.ts';
import type { Stage } from '../stage.ts';
import { DECKHANDS, names, statusOf } from '../workloads/workload.ts';
import { CRON_JOB, cronJob, hasPaused, POD_SPEC, policyOver } from './objects.ts';
import { discard, recordAgainst, scaled, untilEach, withOperator } from './trial.ts';

const MOST_GROWTH = 1.15;
const POD = { apiVersion: 'v1', kind: 'Pod' };

/** One resource of ours in a new namespace, and how to tell that it has been dealt with. */
interface Tenant {
  readonly title: string;
  readonly app: string;
  create(namespace: string): Promise<Reference>;
  isRight(resource: unknown): boolean;
}

/** One policy, and one CEL aggregate, over one CronJob. */
export function cronJobsElsewhere(stage: Stage): Promise<void> {
  const policy: Tenant = {
    title: 'One policy',
    app: 'pause-handler',
    create: async (namespace) => policyOver(stage, await cronJob(stage, namespace, 'nightly')),
    isRight: hasPaused,
  };
  const aggregate = judging(stage, 'One CEL aggregate', CRON_JOB, 1, cronJob);
  return compare(stage, [policy, aggregate], stage.size, 'CronJobs', cronJob);
}

/** A CEL rule over five Pods. */
export function podsElsewhere(stage: Stage): Promise<void> {
  const aggregate = judging(stage, 'A CEL rule over 5 Pods', POD, 5, pod);
  return compare(stage, [aggregate], scaled(stage, 20_000), 'Pods', pod);
}

type Make = (stage: Stage, namespace: string, name: string) => Promise<AnyObject>;

function pod({ client }: Stage, namespace: string, name: string): Promise<AnyObject> {
  return client.create({ ...POD, metadata: { namespace, name }, spec: POD_SPEC });
}

function judging(stage: Stage, title: string, kind: object, count: number, make: Make): Tenant {
  const rules = [{ condition: 'Degraded', reason: 'Seen', when: 'has(object.spec)' }];
  return {
    title,
    app: 'status-aggregator',
    async create(namespace) {
      await mapEach(names('own', count), (name) => make(stage, namespace, name));
      return stage.client.create({
        apiVersion: DECKHANDS,
        kind: 'StatusAggregate',
        metadata: { namespace, name: namespace },
        spec: { sources: [{ name: 'own', ...kind, rules }], inertia: { degraded: '0s' } },
      });
    },
    isRight: (aggregate) =>
      statusOf(aggregate, 'Degraded') === 'True' &&
      valueAt(listAt(aggregate, ['status', 'sources'])[0], ['matched']) === count,
  };
}

async function compare(
  stage: Stage,
  tenants: readonly Tenant[],
  count: number,
  plural: string,
  make: Make,
): Promise<void> {
  const turns = tenants.flatMap((tenant) => range(stage.repeats).map(() => tenant));
  const measureAll = (): Promise<Cost[]> => mapEach(turns, (tenant) => costOf(stage, tenant), 1);
  const alone = await measureAll();
  const elsewhere = await stage.cluster.createNamespace();
  await mapEach(names('other', count), async (name) => {
    await make(stage, elsewhere, name);
  });

  for (const cost of await measureAll()) {
    for (const [measure, unit] of [
      ['memory', 'MiB'],
      ['CPU', 'ms'],
    ] as const) {
      const usual = median(
        alone.filter(({ title }) => title === cost.title).map((it) => it[measure]),
      );
      const metric = `${cost.title}, ${count.toLocaleString('en')} ${plural} elsewhere: ${measure}`;
      recordAgainst(stage, metric, { value: cost[measure], most: usual * MOST_GROWTH, unit });
    }
  }
}

type Cost = Pick<Tenant, 'title'> & Record<'memory' | 'CPU', number>;

async function costOf(stage: Stage, tenant: Tenant): Promise<Cost> {
  const { title, app } = tenant;
  const resource = await tenant.create(await stage.cluster.createNamespace());
  const cost = await withOperator(stage, [app], async (trial) => {
    await untilEach(stage, [resource], `${title} to be right`, (seen) => tenant.isRight(seen));
    return { title, CPU: await trial.rests(), memory: peakMiB(trial.operator) };
  });
  await discard(stage, [resource]);
  return cost;
}
