import { kindOf, mapEach, valueAt, type AnyObject } from '@deckhands/kit';
import type { Suite } from '../suite.ts';
import { cpuMs, peakMiB } from '../usage.ts';
import { BARE, staged, timed, type Stage } from './stage.ts';
import { KUSTOMIZATION, kustomization, pausePolicy, POLICY_CRDS } from './workloads/policies.ts';
import { crdsFor, names, operate } from './workloads/workload.ts';

const OURS = 'pause-handler';

/** Pausing a Cluster, beside patching as many Kustomizations directly, 16 at a time. */
export const pause: Suite = {
  name: 'pause',
  description: 'pause-handler beside bare patches, by targets',
  sizes: [100, 1000],
  tinySize: 3,
  crds: () => crdsFor([OURS], POLICY_CRDS),
  run: staged(async (stage) => {
    const { client, cluster, size } = stage;
    const policy = await pausePolicy(stage, size);
    const elsewhere = await cluster.createNamespace();
    const twins = await mapEach(names('addon', size), (name) =>
      kustomization(stage, elsewhere, name),
    );
    const operator = operate(stage, policy, `--namespace=${policy.namespace}`);
    await policy.settled();
    const patches = (): Promise<number> =>
      cluster.requestCount({ verb: 'PATCH', resource: 'kustomizations' });

    for (let repeat = 0; repeat < stage.repeats; repeat++) {
      for (const edge of ['Pause', 'Resume']) {
        const suspend = edge === 'Pause' ? true : undefined;
        const [patchesBefore, cpuBefore] = [await patches(), cpuMs(operator)];
        const ms = await timed(() => policy.change());
        const cpu = cpuMs(operator) - cpuBefore;
        await requireSuspend(stage, policy.namespace, suspend);
        stage.record(OURS, `${edge}, until status says so`, ms, 'ms');
        stage.record(OURS, 'CPU per target', cpu / size, 'ms');
        stage.record(
          OURS,
          'Writes per target',
          ((await patches()) - patchesBefore) / size,
          'count',
        );

        const patch = (twin: AnyObject): Promise<unknown> =>
          client.patch(twin, { merge: { spec: { suspend: suspend ?? null } } });
        const bareMs = await timed(() => mapEach(twins, patch));
        await requireSuspend(stage, elsewhere, suspend);
        stage.record(BARE, `${edge}, until status says so`, bareMs, 'ms');
      }
    }
    stage.record(OURS, 'Peak memory', peakMiB(operator), 'MiB');
  }),
};

async function requireSuspend(
  { client, size }: Stage,
  namespace: string,
  wanted: true | undefined,
): Promise<void> {
  const { items } = await client.list(kindOf(KUSTOMIZATION), { namespace });
  const right = items.filter((item) => valueAt(item, ['spec', 'suspend']) === wanted).length;
  if (right !== size) throw new Error(`Only ${right} of ${size} have spec.suspend ${wanted}`);
}
