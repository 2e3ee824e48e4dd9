import { kindOf, mapEach, type AnyObject, type Reference } from '@deckhands/kit';
import type { Stage } from '../stage.ts';
import { mirror } from './mirror.ts';
import { DECKHANDS, names, statusOf, type Workload } from './workload.ts';

const AGGREGATE = { apiVersion: DECKHANDS, kind: 'StatusAggregate' };
/** The kind that is judged. */
export const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };
/** How many Deployments an aggregate has. */
export const PARTS = 20;

const NO_INERTIA = { degraded: '0s' };
const SHORT = { condition: 'Degraded', reason: 'Short', when: 'object.status.readyReplicas < 3' };

/** Creates a Deployment that has rolled out. */
export async function deployment(
  stage: Stage,
  namespace: string,
  name: string,
  capability: string,
): Promise<AnyObject> {
  const labels = { app: name, capability };
  const containers = [{ name: 'main', image: `registry.example.com/${name}:1.0.0` }];
  const created = await stage.client.create({
    ...DEPLOYMENT,
    metadata: { namespace, name, labels },
    spec: {
      replicas: 3,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
    },
  });
  return setReady(stage, created, 3);
}

/** Writes a Deployment's status, as its controller would. */
export function setReady({ client }: Stage, object: Reference, ready: number): Promise<AnyObject> {
  const status = {
    observedGeneration: 1,
    replicas: 3,
    updatedReplicas: 3,
    readyReplicas: ready,
    availableReplicas: ready,
    conditions: [
      { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
      { type: 'Available', status: ready === 3 ? 'True' : 'False' },
    ],
  };
  return client.patch(object, { merge: { status } }, { subresource: 'status' });
}

/** Aggregates over their own Deployments, judged by the built-in rule and by CEL in turn. */
export interface Aggregates extends Workload {
  readonly namespace: string;
  /** Takes a replica from a Deployment of this aggregate, or gives it back, and waits to see it. */
  flip(index: number): Promise<unknown>;
}

/** Creates {@link Aggregates}. */
export async function aggregates(stage: Stage, count: number): Promise<Aggregates> {
  const { client, cluster } = stage;
  const namespace = await cluster.createNamespace();
  const until = await mirror(stage, kindOf(AGGREGATE), { namespace });
  const create = (name: string, usesCel: boolean): Promise<AnyObject> => {
    const selector = { matchLabels: { capability: name } };
    const source = { name: 'parts', ...DEPLOYMENT, selector, ...(usesCel && { rules: [SHORT] }) };
    return client.create({
      ...AGGREGATE,
      metadata: { namespace, name },
      spec: { sources: [source], inertia: NO_INERTIA },
    });
  };

  const all = names('capability', count);
  await mapEach(
    all.flatMap((capability) => names(capability, PARTS).map((name) => ({ name, capability }))),
    ({ name, capability }) => deployment(stage, namespace, name, capability),
  );
  await mapEach([...all.entries()], ([index, name]) => create(name, index % 2 === 1));

  const short = new Set<string>();
  const isRight = (name: string, aggregate: unknown): boolean =>
    statusOf(aggregate, 'Degraded') === (short.has(name) ? 'True' : 'False');
  const judged = (name: string): Promise<unknown> =>
    until(`${name} to be judged`, (objects) => isRight(name, objects.get(name)));

  function flip(index: number): Promise<unknown> {
    const name = `capability-${index}`;
    if (!short.delete(name)) short.add(name);
    const part = { ...DEPLOYMENT, metadata: { namespace, name: `${name}-0` } };
    return Promise.all([judged(name), setReady(stage, part, short.has(name) ? 2 : 3)]);
  }

  let turn = 0;
  return {
    app: 'status-aggregator',
    namespace,
    flip,
    settled: () =>
      until('every aggregate to be judged', (objects) =>
        all.every((name) => isRight(name, objects.get(name))),
      ),
    change: () => flip(turn++ % count),
    async visit(name) {
      const made = [await deployment(stage, namespace, name, name), await create(name, true)];
      await judged(name);
      for (const object of made) await client.delete(object);
    },
  };
}
