// Gives each test its own namespace, AWS region and operator, so that tests can run side by side.
import { readFileSync } from 'node:fs';
import { sharedChart } from '@deckhands/charts/vitest';
import {
  connect,
  manifest,
  registry,
  setValueAt,
  conditionsOf,
  edit,
  type GivenFlags,
} from '@deckhands/kit';
import { Cluster, Event } from '@deckhands/kit/kinds';
import { awsFaults, awsRegion, waitFor, type AwsCall, type AwsHandler } from '@deckhands/testkit';
import { sharedCluster } from '@deckhands/testkit/vitest';
import { afterAll, type TestContext } from 'vitest';
import { parse } from 'yaml';
import {
  AWSCluster,
  AWSManagedControlPlane,
  CAPA_EKS_FINALIZER,
  CAPA_FINALIZER,
  OPT_IN_LABEL,
} from '../src/api/kinds.ts';
import type { flags } from '../src/flags.ts';
import { lbCondition } from '../src/operator.ts';
import { moto, proxy } from './aws.ts';

export { HEALTHY, READY, RELEASED } from '../src/api/kinds.ts';
const CAPA_VERSION = 'infrastructure.cluster.x-k8s.io/v1beta2';
/** Another controller's finalizer, which keeps an AWSCluster around to be looked at. */
export const KEEP = 'example.com/keep';

export const cluster = sharedCluster();
export const client = await connect({ kubeconfig: cluster.kubeconfig });
afterAll(() => client.close());

export const { kubeconfig } = sharedChart();
await client.apply(parse(readFileSync('examples/demo/01-identity.yaml', 'utf8')), { force: true });

export const roleArn = (account: string, role = 'reader') => `arn:aws:iam::${account}:role/${role}`;

const regions = [
  'us-east-2',
  'us-west-1',
  'us-west-2',
  'eu-west-1',
  'eu-west-2',
  'eu-west-3',
  'eu-north-1',
  'eu-central-1',
  'ca-central-1',
  'sa-east-1',
  'ap-south-1',
  'ap-southeast-1',
  'ap-southeast-2',
  'ap-northeast-1',
  'ap-northeast-2',
];

type Flags = GivenFlags<typeof flags>;

const QUICK = {
  'poll-interval': '500ms',
  'transition-interval': '250ms',
  'aws-requests-per-second': '1000',
} satisfies Flags;

interface Shape {
  spec?: object;
  status?: object;
  labelled?: boolean;
  external?: boolean;
  annotations?: Record<string, string>;
  finalizers?: string[];
}

export const createCluster = (namespace: string, name: string, paused = false) =>
  client.create(
    manifest(
      { ...Cluster, version: 'v1beta2' },
      { metadata: { namespace, name }, spec: { paused } },
    ),
  );

export async function createWorld({ onTestFinished }: TestContext, kind = AWSCluster) {
  const capaFinalizer = kind === AWSManagedControlPlane ? CAPA_EKS_FINALIZER : CAPA_FINALIZER;
  const region = regions.shift();
  if (!region) throw new Error('This file has more tests than regions');
  const namespace = await cluster.createNamespace();
  const logs: string[] = [];
  const get = async (name: string) => (await client.get(kind, { namespace, name }))!;
  const patch = async (name: string, merge: object, subresource?: string) =>
    client.patch(await get(name), { merge }, { subresource });
  const calls = (action = '') =>
    proxy.calls.filter((call) => call.region === region && call.action.includes(action));
  const series = async (metric: string) =>
    (await registry.getSingleMetricAsString(metric))
      .split('\n')
      .filter((line) => line.includes(`"${namespace}"`));
  const identity = async (sort: 'Role' | 'Static', name: string, spec: object) => {
    const ref = { kind: `AWSCluster${sort}Identity`, name: `${namespace}-${name}` };
    const metadata = { name: ref.name };
    await client.apply(
      { apiVersion: CAPA_VERSION, kind: ref.kind, metadata, spec },
      { force: true },
    );
    return ref;
  };

  return {
    region,
    namespace,
    aws: awsRegion(moto, region),
    logs,
    get,
    patch,
    calls,
    identity,

    role: (name: string, account: string, spec: object = {}) =>
      identity('Role', name, { roleARN: roleArn(account, name), allowedNamespaces: {}, ...spec }),

    async start(given: Flags = {}, as = kubeconfig) {
      const running = await lbCondition.start({
        kubeconfig: as,
        namespaces: [namespace],
        leaderElect: false,
        logLevel: 'debug',
        logOutput: { write: (line: string) => void logs.push(line) },
        flags: { ...QUICK, ...given },
      });
      onTestFinished(() => running.stop());
      return running;
    },

    async create(name: string, shape: Shape = {}) {
      const { labelled, external, spec, status } = shape;
      const created = await client.create({
        apiVersion: `${kind.group}/${kind.version}`,
        kind: kind.kind,
        metadata: {
          namespace,
          name,
          labels: {
            'cluster.x-k8s.io/cluster-name': name,
            ...(labelled && { [OPT_IN_LABEL]: 'true' }),
          },
          annotations: {
            ...(external && { 'cluster.x-k8s.io/managed-by': '' }),
            ...shape.annotations,
          },
          finalizers: shape.finalizers ?? (external ? [KEEP] : [capaFinalizer, KEEP]),
        },
        spec: { region, ...spec },
      });
      return status ? patch(name, { status }, 'status') : created;
    },

    remove: async (name: string) => client.delete(await get(name)),

    dropFinalizer: async (name: string, finalizer: string) =>
      edit(client, await get(name), ({ metadata }) => {
        metadata.finalizers = metadata.finalizers?.filter((each) => each !== finalizer);
      }),

    /** Sets a condition as CAPA does: the whole list, sorted, guarded by resourceVersion. */
    capaSets: async (name: string, type: string, status: string, reason?: string) =>
      edit(client, await get(name), (draft) => {
        const severity = status === 'False' ? 'Info' : undefined;
        const ours = { type, status, reason, severity, lastTransitionTime: '2026-01-01T00:00:00Z' };
        const all = [...conditionsOf(draft).filter((each) => each.type !== type), ours];
        setValueAt(
          draft,
          ['status', 'conditions'],
          all.toSorted((a, b) => (a.type < b.type ? -1 : 1)),
        );
      }),

    /** Waits until the operator has saved a condition with this reason or status. */
    until: (name: string, type: string, said: string) =>
      waitFor(`${type} of ${name} to say ${said}`, async () => {
        const object = await get(name);
        const found = conditionsOf(object).find((each) => each.type === type);
        if (found?.reason === said || found?.status === said) return object;
        throw new Error(`It is ${JSON.stringify(found)}`);
      }),

    /** The AWSCluster as it was when it went. */
    async lastStateOf({ metadata: { name, resourceVersion } }: AWSCluster) {
      const options = { namespace, resourceVersion, fieldSelector: `metadata.name=${name}` };
      for await (const event of await client.watch(AWSCluster, options)) {
        if (event.type === 'DELETED') return event.object;
      }
      throw new Error(`${name} was not removed`);
    },

    /** All that a condition has said since an earlier version, without repeats. */
    async history({ metadata: { name, resourceVersion } }: AWSCluster, type: string) {
      const last = (await get(name)).metadata.resourceVersion;
      const options = { namespace, resourceVersion, fieldSelector: `metadata.name=${name}` };
      const said: unknown[] = [];
      for await (const { object } of await client.watch(AWSCluster, options)) {
        const found = conditionsOf(object).find((each) => each.type === type);
        const word = found?.reason ?? found?.status;
        if (word !== said.at(-1)) said.push(word);
        if (object.metadata.resourceVersion === last) break;
      }
      return said;
    },

    /** Waits for calls that only later rounds can make, to show what earlier rounds did not do. */
    async afterMore(action: string, count: number) {
      const target = calls(action).length + count;
      await waitFor(`${count} more ${action}`, () => calls(action).length >= target);
    },

    intercept: (
      action: string,
      handler: AwsHandler,
      when: (call: AwsCall) => boolean = () => true,
    ) =>
      proxy.intercept(
        (call) => call.region === region && call.action.includes(action) && when(call),
        handler,
      ),

    events: async () =>
      (await client.list(Event, { namespace })).items.map(
        ({ type, reason, message }) => `${type} ${reason}: ${message}`,
      ),

    leftoverSeries: () => series('deckhands_load_balancer_leftovers'),

    /** The healthy, registered and wanted targets of the one load balancer that has any. */
    targetCounts: () =>
      Promise.all(
        ['healthy', 'registered', 'wanted'].map(async (count) =>
          Number((await series(`deckhands_load_balancer_targets_${count}`))[0]?.split(' ').at(-1)),
        ),
      ),

    /** Takes away what the policy has gained since the first release. */
    useOldPolicy: () =>
      proxy.intercept(
        (call) => call.region === region && /^(ec2|eks):/.test(call.action),
        awsFaults.deny,
      ),
  };
}

export type World = Awaited<ReturnType<typeof createWorld>>;
