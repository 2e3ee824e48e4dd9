// pause-handler with many policies, and with one policy over many Clusters.
import { setTimeout as sleep } from 'node:timers/promises';
import { mapEach, valueAt } from '@deckhands/kit';
import { range, seededBelow } from '../../inputs.ts';
import type { Stage } from '../stage.ts';
import { KUSTOMIZATION, kustomization } from '../workloads/policies.ts';
import { DECKHANDS, names } from '../workloads/workload.ts';
import { cronJob, hasPaused, policyOver } from './objects.ts';
import { discard, recordAgainst, scaled, untilEach, withOperator } from './trial.ts';

const APP = ['pause-handler'] as const;
const MOST_GROWTH = 12;
const MOST_CPU_MS_PER_CHANGE = 7.6;
/** Far enough apart that they are not merged into one run. */
const CHANGE_EVERY_MS = 100;

/** Some policies, then ten times as many. Each names a CronJob `nightly` in its own namespace. */
export async function manyPolicies(stage: Stage): Promise<void> {
  const count = scaled(stage, 100);
  for (const _ of range(stage.repeats)) {
    const [few, many] = [await cpuToPause(stage, count), await cpuToPause(stage, 10 * count)];
    const metric = (policies: number): string =>
      `${policies.toLocaleString('en')} policies that each name one CronJob: CPU`;
    recordAgainst(stage, metric(count), { value: few, unit: 'ms' });
    recordAgainst(stage, metric(10 * count), { value: many, most: few * MOST_GROWTH, unit: 'ms' });
  }
}

async function cpuToPause(stage: Stage, count: number): Promise<number> {
  const jobs = await mapEach(range(count), async () =>
    cronJob(stage, await stage.cluster.createNamespace(), 'nightly'),
  );
  const policies = await mapEach(jobs, (job) => policyOver(stage, job));
  const cpu = await withOperator(stage, APP, async (trial) => {
    await untilEach(stage, policies, 'every policy to pause', hasPaused);
    return trial.rests();
  });
  await discard(stage, [...policies, ...jobs]);
  return cpu;
}

/** Targets report their status, while the fleet that they belong to is not paused. */
export async function busyFleet(stage: Stage): Promise<void> {
  const { client, seed } = stage;
  const [size, changes] = [scaled(stage, 500, 2), scaled(stage, 100, 2)];
  const namespace = await stage.cluster.createNamespace();
  const labels = { fleet: 'production' };
  const members = await mapEach(names('member', size), async (name) => {
    for (const addOn of names(name, 2)) await kustomization(stage, namespace, addOn, name);
    const metadata = { namespace, name, labels };
    const spec = { paused: false };
    return client.create({
      apiVersion: 'cluster.x-k8s.io/v1beta2',
      kind: 'Cluster',
      metadata,
      spec,
    });
  });
  const policy = await client.create({
    apiVersion: DECKHANDS,
    kind: 'PausePolicy',
    metadata: { namespace, name: 'fleet' },
    spec: {
      source: { kind: 'Cluster', selector: { matchLabels: labels } },
      targets: [KUSTOMIZATION],
    },
  });
  const holds = (count: number): Promise<void> =>
    untilEach(stage, [policy], `the fleet's policy to hold ${count}`, (seen) => {
      const status = valueAt(seen, ['status']);
      return valueAt(status, ['targets']) === 2 * size && valueAt(status, ['held']) === count;
    });

  await withOperator(stage, APP, async (trial) => {
    await holds(0);
    for (const repeat of range(stage.repeats)) {
      const before = await trial.rests();
      for (const change of range(changes)) {
        const name = `member-${seededBelow(size, seed, repeat, change)}-0`;
        const merge = { status: { observedGeneration: repeat * changes + change } };
        const target = { ...KUSTOMIZATION, metadata: { namespace, name } };
        await client.patch(target, { merge }, { subresource: 'status' });
        await sleep(CHANGE_EVERY_MS);
      }
      recordAgainst(stage, `${changes} status changes in a fleet of ${size} Clusters: CPU`, {
        value: (await trial.rests()) - before,
        most: changes * MOST_CPU_MS_PER_CHANGE,
        unit: 'ms',
      });
    }
    // An operator that had stopped listening would be cheap too.
    await mapEach(members.slice(0, 1), (one) =>
      client.patch(one, { merge: { spec: { paused: true } } }),
    );
    await holds(2);
  });
  await discard(stage, [policy]);
}
