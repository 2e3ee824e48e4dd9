import { readdirSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, type TestProcess } from '@deckhands/testkit';
import type { Suite } from '../suite.ts';
import { ownMemoryMiB } from '../usage.ts';
import { staged, type Stage } from './stage.ts';
import { allCrds, allFive } from './workloads/all-five.ts';
import { operate, type Workload } from './workloads/workload.ts';

const ROUND_MS = 3000;
const ROUNDS_PER_SAMPLE = 5;
const QUARTERS = ['First quarter', 'Second quarter', 'Third quarter', 'Last quarter'];

/** All five under steady churn, with names that never repeat, so that whatever leaks adds up. */
export const soak: Suite = {
  name: 'soak',
  description: 'All five under churn for 20 minutes, by objects for each',
  sizes: [40],
  tinySize: 2,
  unranked: true,
  crds: allCrds,
  run: staged(async (stage) => {
    const workloads = await allFive(stage);
    await Promise.all(workloads.map((workload) => churn(stage, workload)));
  }),
};

async function churn(stage: Stage, workload: Workload): Promise<void> {
  const address = `127.0.0.1:${await freePort()}`;
  const operator = operate(stage, workload, `--metrics-bind-address=${address}`);
  await workload.settled();

  const length = (stage.minutes ?? 20) * 60_000;
  const began = Date.now();
  let rounds = 0;
  do {
    const quarter = QUARTERS[Math.floor((4 * (Date.now() - began)) / length)];
    await workload.visit(`guest-${rounds}`);
    await workload.change();
    await sleep(Math.min(ROUND_MS - ((Date.now() - began) % ROUND_MS), length));
    if (quarter && rounds % ROUNDS_PER_SAMPLE === 0) {
      const metrics = await (await fetch(`http://${address}/metrics`)).text();
      sample(stage, quarter, workload.app, operator, metrics);
    }
    rounds++;
  } while (Date.now() < began + length);
  stage.record('In all', `${workload.app}: rounds`, rounds, 'count');
}

function sample(
  stage: Stage,
  quarter: string,
  app: string,
  operator: TestProcess,
  metrics: string,
): void {
  const series = metrics.split('\n').filter((line) => /^\w/.test(line));
  const valueOf = (name: string): number =>
    Number(series.find((line) => line.startsWith(`${name} `))?.slice(name.length));
  const heap = valueOf('nodejs_heap_size_used_bytes') / 2 ** 20;
  const timers = valueOf('nodejs_active_resources{type="Timeout"}');
  stage.record(quarter, `${app}: own memory`, ownMemoryMiB(operator), 'MiB');
  stage.record(quarter, `${app}: heap`, heap, 'MiB');
  stage.record(quarter, `${app}: timers`, timers, 'count');
  stage.record(quarter, `${app}: sockets`, socketsOf(operator), 'count');
  stage.record(quarter, `${app}: metric series`, series.length, 'count');
}

function socketsOf({ pid }: TestProcess): number {
  return readdirSync(`/proc/${pid}/fd`).filter((descriptor) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${descriptor}`).startsWith('socket:');
    } catch {
      // It has been closed since the folder was read.
      return false;
    }
  }).length;
}
