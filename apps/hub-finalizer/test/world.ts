// What the integration tests share. Each test has a namespace, a shard of guards and an operator.
import { readFileSync } from 'node:fs';
import { sharedChart } from '@deckhands/charts/vitest';
import { connect, kindOf, type RunSettings } from '@deckhands/kit';
import { Event, WATCH_FILTER_LABEL } from '@deckhands/kit/kinds';
import { startProxy, waitFor } from '@deckhands/testkit';
import { sharedCluster } from '@deckhands/testkit/vitest';
import { afterAll, test as base } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { hubFinalizer } from '../src/operator.ts';
import { GROUP, usualRules } from './kinds.ts';

export const cluster = sharedCluster();
export const chart = sharedChart();
export const client = await connect({ kubeconfig: cluster.kubeconfig });
afterAll(() => client.close());

export const HUB = { apiVersion: `${GROUP}/v1`, kind: 'Hub' };
export const PART = { apiVersion: `${GROUP}/v1`, kind: 'Part' };
export { READ } from './kinds.ts';
/** Somebody else's finalizer. */
export const THEIRS = 'example.com/theirs';

export const rule = (group: string, resources: string[], verbs: string[]) => ({
  apiGroups: [group],
  resources,
  verbs,
});
export const roleWith = (...rules: object[]) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'kinds' },
  rules,
});

/** A kubeconfig with what `rbac` prints, and the given roles. */
export const rightsWith = async (
  roles: object[],
  account?: Parameters<typeof cluster.kubeconfigFor>[0],
) => cluster.kubeconfigWith([...(await hubFinalizer.rbac()), ...roles], account);

export const documentsIn = (file: string): any[] =>
  parseAllDocuments(readFileSync(file, 'utf8')).map((document) => document.toJS());

/** The rules that some of the chart's presets grant. */
export function presetRules(...names: string[]): object[] {
  const [{ presets }] = documentsIn('../../charts/hub-finalizer/settings.yaml');
  return names.flatMap((name) =>
    [presets[name].rules ?? [], presets[name].clusterRules ?? []].flat(),
  );
}

export const namespaceCalled = (name: string) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name },
});

export const read = (object: any): Promise<any> => client.get(kindOf(object), object.metadata);
export const patch = (object: any, merge: any): Promise<any> => client.patch(object, { merge });
export const annotate = (object: any, annotations: object) =>
  patch(object, { metadata: { annotations } });
export const finalizersOf = async (object: any) => (await read(object))?.metadata.finalizers ?? [];
export const dropFinalizers = (object: any) => patch(object, { metadata: { finalizers: null } });
export const remove = (object: any, propagation?: 'Foreground' | 'Orphan') =>
  client.delete(object, { propagation });
export const gone = (object: any) =>
  waitFor(`${object.kind} ${object.metadata.name} to go`, async () => !(await read(object)));
export const terminating = (object: any) =>
  waitFor('a deletion to begin', async () => (await read(object)).metadata.deletionTimestamp);
export const isUntouched = async (object: any) => {
  const live = await read(object);
  return live?.metadata.uid === object.metadata.uid && !live.metadata.deletionTimestamp;
};

/** Waits until the status describes the present spec and has a target in a phase. */
export async function inPhase(guard: any, phase: string, remaining?: number): Promise<any> {
  return waitFor(`a target of ${guard.metadata.name} to be ${phase}`, async () => {
    const { metadata, status } = await read(guard);
    const found = status.targets?.find(
      (each: any) => each.phase === phase && (remaining ?? each.remaining) === each.remaining,
    );
    if (found && status.observedGeneration === metadata.generation) return found;
    throw new Error(JSON.stringify(status));
  });
}

/** Waits for a condition with a reason, and gives it. */
export function withReason(guard: any, type: string, reason: string): Promise<any> {
  return waitFor(`${type} to have the reason ${reason}`, async () => {
    const { status } = await read(guard);
    const found = status.conditions?.find((each: any) => each.type === type);
    if (found?.reason === reason) return found;
    throw new Error(JSON.stringify(status));
  });
}

/** Waits for an Event about an object, and gives it. */
export function eventOn(object: any, reason: string): Promise<any> {
  const fieldSelector = `involvedObject.uid=${object.metadata.uid},reason=${reason}`;
  return waitFor(`the Event ${reason}`, async () => {
    return (await client.list(Event, { fieldSelector })).items[0];
  });
}

async function makeWorld(cleanUps: (() => unknown)[]) {
  const namespace = await cluster.createNamespace();
  const make = (kind: object, name: string, metadata = {}, rest = {}): Promise<any> =>
    client.create({ ...PART, ...kind, metadata: { name, namespace, ...metadata }, ...rest });
  const labels = { [WATCH_FILTER_LABEL]: namespace };
  const target = { ...HUB, namespace, name: 'hub' };
  const parts = { ...PART, name: 'parts', namespaces: [namespace] };
  /** The chart's account. A test that adds rules gets its own, since others need them absent. */
  const rights = async (rules?: object[]) =>
    rules ? rightsWith([roleWith(...usualRules, ...rules)]) : chart.kubeconfig;
  const guard = (spec = {}, name = namespace): Promise<any> =>
    client.create({
      apiVersion: 'deckhands.dev/v1alpha1',
      kind: 'DeletionGuard',
      metadata: { name, labels },
      spec: { target, dependents: [parts], ...spec },
    });

  let hasStarted = false;
  async function start(settings: RunSettings = {}) {
    hasStarted = true;
    const running = await hubFinalizer.start({
      kubeconfig: settings.kubeconfig ?? (await rights()),
      leaderElect: false,
      logLevel: 'silent',
      watchFilter: namespace,
      ...settings,
    });
    cleanUps.push(() => running.stop());
    return running;
  }
  async function proxy(rules?: object[]) {
    const started = await startProxy(await rights(rules));
    cleanUps.push(() => started.stop());
    return started;
  }

  return {
    namespace,
    labels,
    target,
    parts,
    /** The default finalizer of this test's first guard. */
    ours: `deckhands.dev/guard-${namespace}`,
    make,
    guard,
    rights,
    proxy,
    start,
    hub: (name = 'hub', metadata = {}, rest = {}) => make(HUB, name, metadata, rest),
    part: (name = 'part', metadata = {}, rest = {}) => make(PART, name, metadata, rest),
    /** Makes a guard, and waits until it holds a target. It starts an operator if the test has not. */
    async holding(spec = {}, name = namespace) {
      if (!hasStarted) await start();
      const made = await guard(spec, name);
      await inPhase(made, 'Guarded');
      return made;
    },
    /** Starts an operator that has these rules too. */
    startWith: async (...rules: object[]) => start({ kubeconfig: await rights(rules) }),
    /** Starts an operator behind a proxy, and gives the proxy. */
    async startProxied(rules?: object[]) {
      const started = await proxy(rules);
      await start({ kubeconfig: started.kubeconfig });
      return started;
    },
    plan: async () => hubFinalizer.plan({ kubeconfig: await rights(), watchFilter: namespace }),
    /** Runs the real bundle on this test's guards. */
    bundle(kubeconfig: string, ...args: string[]) {
      const child = chart.start([...args, `--watch-filter=${namespace}`], {
        KUBECONFIG: kubeconfig,
      });
      cleanUps.push(() => child.stop('SIGKILL'));
      return child;
    },
  };
}

export type World = Awaited<ReturnType<typeof makeWorld>>;

export const test = base.extend<{ world: World; hub: any; part: any }>({
  // oxlint-disable-next-line no-empty-pattern -- vitest reads the pattern to find dependencies
  world: async ({}, use) => {
    const cleanUps: (() => unknown)[] = [];
    await use(await makeWorld(cleanUps));
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  },
  hub: async ({ world }, use) => use(await world.hub()),
  part: async ({ world }, use) => use(await world.part()),
});
