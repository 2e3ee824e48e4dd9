import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { mapEach } from '@deckhands/kit';
import { findTool, startProcess, startProxy, type TestProcess } from '@deckhands/testkit';
import { range } from '../inputs.ts';
import { bundleOf } from '../programs.ts';
import type { Suite } from '../suite.ts';
import { staged, timed, type Stage } from './stage.ts';
import { DEPLOYMENT, setReady } from './workloads/aggregates.ts';

const HELM = 'helm upgrade --wait';
/** For a side to finish its first look, once its watch is open. */
const SETTLE_MS = 1000;

/** Three ways to wait for a release, each through a proxy that counts its requests. */
export const check: Suite = {
  name: 'check',
  description: '`status-aggregator check --wait` beside Helm and kubectl, by Deployments',
  sizes: [10, 1000],
  tinySize: 2,
  crds: () => Promise.resolve([]),
  run: staged(async (stage) => {
    const namespace = await stage.cluster.createNamespace();
    const names = range(stage.size).map((index) => `part-${String(index).padStart(5, '0')}`);
    const part = (name = '') => ({ ...DEPLOYMENT, metadata: { namespace, name } });
    const home = await chartOf(stage, names);
    const proxy = await startProxy(stage.cluster);
    stage.defer(() => proxy.stop());
    const start = (program: string, line: string, ...first: string[]): TestProcess => {
      const env = { KUBECONFIG: proxy.kubeconfig, HOME: home };
      const child = startProcess(program, [...first, ...line.split(' '), '-n', namespace], { env });
      stage.defer(() => child.stop('SIGKILL'));
      return child;
    };
    const helm = (line: string): TestProcess =>
      start(findTool('helm'), line, 'upgrade', 'shop', join(home, 'chart'));
    const sides = {
      'check --wait': () =>
        start(process.execPath, 'check --helm-release shop --wait', bundleOf('status-aggregator')),
      'kubectl wait': () =>
        start(findTool('kubectl'), 'wait --for=condition=Available deploy --all --timeout=10m'),
      [HELM]: () => helm('--wait --timeout=10m'),
    };
    await succeeds(helm('--install'));
    await mapEach(names, (name) => setReady(stage, part(name), 3));

    // kubectl takes them in order, so it too has seen all the others before it waits for this one.
    const last = part(names.at(-1));
    for (let repeat = 0; repeat < stage.repeats; repeat++) {
      for (const [side, run] of Object.entries(sides)) {
        // Helm cannot wait without also upgrading, which is no part of the job.
        if (side !== HELM) {
          const before = proxy.requests.length;
          stage.record(side, 'All ready: start to exit', await timed(() => succeeds(run())), 'ms');
          stage.record(side, 'All ready: requests', proxy.requests.length - before, 'count');
        }
        await setReady(stage, last, 2);
        const child = run();
        const isWatchingIt = (): boolean =>
          proxy
            .matching({ path: '/deployments', watch: true })
            .some(
              ({ open, query }) =>
                open && (query.fieldSelector?.endsWith(last.metadata.name) ?? true),
            );
        await child.waitUntil(`${side} to watch`, isWatchingIt, { timeoutMs: 600_000 });
        await sleep(SETTLE_MS);
        const ending = (): Promise<unknown> =>
          Promise.all([setReady(stage, last, 3), succeeds(child)]);
        stage.record(side, 'From the last one turning ready to exit', await timed(ending), 'ms');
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
