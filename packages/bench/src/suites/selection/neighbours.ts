// How many runs a change to one resource causes among many others of its kind.
import { mapEach } from '@deckhands/kit';
import { range } from '../../inputs.ts';
import { createNodes, heartbeat, nodeAt } from '../../nodes.ts';
import { CHECK, countsOf, createFixtures, Remediation } from '../remediation/objects.ts';
import type { Stage } from '../stage.ts';
import { names } from '../workloads/workload.ts';
import { CRON_JOB, cronJob, guardedSettings, isGuarding } from './objects.ts';
import { discard, recordAgainst, scaled, untilEach, withRunCount } from './trial.ts';

const GUARDS = { app: 'hub-finalizer', controller: 'deletionguard' };
const CHECKS = { app: 'remediation-watcher', controller: 'nodehealthcheck' };
const MOST_RUNS_PER_EDIT = 3;
const MOST_RUNS_PER_FAILURE = 4;
const POOL_SIZE = 4;

/** Edits a few of many guards, each of which names its own finalizer. */
export async function manyGuards(stage: Stage): Promise<void> {
  const { client } = stage;
  const namespace = await stage.cluster.createNamespace();
  await mapEach(['nightly', 'weekly'], (name) => cronJob(stage, namespace, name));
  const guards = await mapEach(names('settings', scaled(stage, 1000, 3)), (name) =>
    guardedSettings(stage, namespace, name),
  );
  const edited = guards.slice(0, 10);

  await withRunCount(stage, GUARDS, async (runsOf) => {
    await untilEach(stage, guards, 'every guard to hold', (guard) => isGuarding(guard, 1));
    for (const repeat of range(stage.repeats)) {
      const jobs = repeat % 2 === 0 ? ['nightly', 'weekly'] : ['nightly'];
      const dependents = [{ name: 'jobs', ...CRON_JOB, namespaces: [namespace], names: jobs }];
      const value = await runsOf(async () => {
        for (const guard of edited) {
          await client.patch(guard, { merge: { spec: { dependents } } });
          await untilEach(stage, [guard], 'an edit to count', (it) => isGuarding(it, jobs.length));
        }
      });
      const metric = `${edited.length} edits among ${guards.length.toLocaleString('en')} guards: runs`;
      recordAgainst(stage, metric, {
        value,
        most: edited.length * MOST_RUNS_PER_EDIT,
        unit: 'count',
      });
    }
  });
  await discard(stage, guards);
}

/** Fails one Node in each of many checks' pools, a pool at a time. */
export async function manyChecks(stage: Stage): Promise<void> {
  const { client } = stage;
  const pools = range(scaled(stage, 50, 2));
  await createFixtures(client);
  await createNodes(client, stage.seed, pools.length * POOL_SIZE);
  const checks = await mapEach(pools, async (pool) => {
    const labels = { pool: `pool-${pool}` };
    for (const member of range(POOL_SIZE)) {
      await client.patch(nodeAt(pool * POOL_SIZE + member), { merge: { metadata: { labels } } });
    }
    const spec = { ...CHECK.spec, selector: { matchLabels: labels } };
    return client.create({ ...CHECK, metadata: { name: labels.pool }, spec });
  });
  const remediate = (count: number, some = checks): Promise<void> =>
    untilEach(stage, some, `checks to remediate ${count}`, (check) => {
      const { healthy, remediated } = check ? countsOf(check) : { healthy: 0, remediated: 0 };
      return healthy === POOL_SIZE - count && remediated === count;
    });

  await withRunCount(stage, CHECKS, async (runsOf) => {
    for (const _ of range(stage.repeats)) {
      await remediate(0);
      const value = await runsOf(async () => {
        for (const pool of pools) {
          await heartbeat(client, pool * POOL_SIZE, false);
          await remediate(1, checks.slice(pool, pool + 1));
        }
      });
      const { length } = (await client.list(Remediation)).items;
      if (length !== pools.length)
        throw new Error(`${pools.length} failures gave ${length} objects`);
      const metric = `One failure in each of ${pools.length} checks' pools: runs of checks`;
      recordAgainst(stage, metric, {
        value,
        most: pools.length * MOST_RUNS_PER_FAILURE,
        unit: 'count',
      });
      await mapEach(pools, (pool) => heartbeat(client, pool * POOL_SIZE));
    }
  });
}
