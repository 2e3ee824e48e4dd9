import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mapEach, type Reference } from '@deckhands/kit';
import { findTool, startProcess, startProxy, type TestProcess } from '@deckhands/testkit';
import { range } from '../inputs.ts';
import { bundleOf } from '../programs.ts';
import type { Suite } from '../suite.ts';
import { staged, timed, type Stage } from './stage.ts';
import { DEPLOYMENT, setReady } from './workloads/aggregates.ts';

/** For a side to open its watch, once it has said that it waits. */
const SETTLE_MS = 1000;
const SETTLE_MS_EACH = 5;

/** One way to wait. */
interface Side {
  readonly name: string;
  start(kubeconfig?: string): TestProcess;
  /** What it prints when only the last Deployment is left. */
  readonly waiting: string;
  /** It cannot wait without also upgrading, which is no part of the job. */
  readonly upgrades?: true;
}

/** Three ways to wait for a release. */
export const check: Suite = {
  name: 'check',
  description: '`status-aggregator check --wait` beside Helm and kubectl, by Deployments',
  sizes: [10, 1000],
  tinySize: 2,
  crds: () => Promise.resolve([]),
  run: staged(async (stage) => {
    const namespace = await stage.cluster.createNamespace();
    const names = range(stage.size).map((index) => `part-${String(index).padStart(5, '0')}`);
    const part = (name = ''): Reference => ({ ...DEPLOYMENT, metadata: { namespace, name } });
    const home = await chartOf(stage, names);
    const proxy = await startProxy(stage.cluster);
    stage.defer(() => proxy.stop());
    const start = (program: string, args: string[], kubeconfig?: string): TestProcess => {
      const env = { KUBECONFIG: kubeconfig ?? stage.cluster.kubeconfig, HOME: home };
      const child = startProcess(program, [...args, '-n', namespace], { env });
      stage.defer(() => child.stop('SIGKILL'));
      return child;
    };
    const helm = (...flags: string[]): TestProcess =>
      start(findTool('helm'), ['upgrade', 'shop', join(home, 'chart'), ...flags]);
    const ours = [bundleOf('status-aggregator'), 'check', '--helm-release=shop', '--wait'];
    const kubectl = ['wait', '--for=condition=Available', 'deploy', '--all', '--timeout=10m'];
    const sides: Side[] = [
      {
        name: 'check --wait',
        start: (kubeconfig) => start(process.execPath, ours, kubeconfig),
        waiting: 'waiting for',
      },
      {
        name: 'kubectl wait',
        start: (kubeconfig) => start(findTool('kubectl'), kubectl, kubeconfig),
        waiting: `${names.at(-2)} condition met`,
      },
      {
        name: 'helm upgrade --wait',
        start: () => helm('--wait', '--timeout=10m', '--debug'),
        waiting: 'waiting for resource',
        upgrades: true,
      },
    ];
    await succeeds(helm('--install'));
    await mapEach(names, (name) => setReady(stage, part(name), 3));

    const last = part(names.at(-1));
    for (let repeat = 0; repeat < stage.repeats; repeat++) {
      for (const side of sides) {
        if (!side.upgrades) {
          const before = proxy.requests.length;
          const tookMs = await timed(() => succeeds(side.start(proxy.kubeconfig)));
          stage.record(side.name, 'All ready: start to exit, through a proxy', tookMs, 'ms');
          stage.record(side.name, 'All ready: requests', proxy.requests.length - before, 'count');
        }
        await setReady(stage, last, 2);
        const child = side.start();
        await child.waitForOutput(side.waiting, { timeoutMs: 600_000 });
        await sleep(SETTLE_MS + stage.size * SETTLE_MS_EACH);
        const tookMs = await timed(() => Promise.all([setReady(stage, last, 3), succeeds(child)]));
        stage.record(side.name, 'From the last one turning ready to exit', tookMs, 'ms');
      }
    }
  }),
};

async function succeeds(child: TestProcess): Promise<void> {
  if ((await child.exited).code !== 0) throw new Error(child.output);
}

/** A home folder with a chart of Deployments in it. */
async function chartOf(stage: Stage, names: readonly string[]): Promise<string> {
  const home = await mkdtemp(join(tmpdir(), 'deckhands-check-'));
  stage.defer(() => rm(home, { recursive: true }));
  const documents = names.map(
    (name) => `---
apiVersion: apps/v1
kind: Deployment
metadata: { name: ${name} }
spec:
  replicas: 3
  selector: { matchLabels: { app: ${name} } }
  template:
    metadata: { labels: { app: ${name} } }
    spec: { containers: [{ name: main, image: 'registry.example.com/${name}:1.0.0' }] }
`,
  );
  await mkdir(join(home, 'chart/templates'), { recursive: true });
  await writeFile(join(home, 'chart/Chart.yaml'), '{ apiVersion: v2, name: shop, version: 1.0.0 }');
  await writeFile(join(home, 'chart/templates/all.yaml'), documents.join(''));
  return home;
}
