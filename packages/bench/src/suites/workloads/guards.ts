import { kindOf, listAt, mapEach, valueAt, type AnyObject } from '@deckhands/kit';
import type { Stage } from '../stage.ts';
import { mirror, type Until } from './mirror.ts';
import { DECKHANDS, names, type Workload } from './workload.ts';

const GUARD = { apiVersion: DECKHANDS, kind: 'DeletionGuard' };
const HUB = { apiVersion: 'operator.open-cluster-management.io/v1', kind: 'InternalHubComponent' };
const ADDON = {
  apiVersion: 'addon.open-cluster-management.io/v1alpha1',
  kind: 'ManagedClusterAddOn',
};

/** The stand-ins that {@link guards} needs. */
export const GUARD_CRDS = [
  'internalhubcomponents.operator.open-cluster-management.io',
  'managedclusteraddons.addon.open-cluster-management.io',
];

/** A hub component, its add-ons, and the guard that keeps the one for the others. */
export interface Guarded {
  readonly guard: AnyObject;
  readonly hub: AnyObject;
  readonly addOns: readonly AnyObject[];
  /** Resolves once the guard's status has this phase and count. */
  reports(phase: string, remaining: number): Promise<unknown>;
  /** Whether the hub component is still there. */
  isHeld(): boolean;
  /** Resolves once it has gone. */
  released(): Promise<unknown>;
}

/** Makes guarded hub components in one namespace. */
export interface Hubs {
  readonly untilHubs: Until;
  createHub(name: string): Promise<AnyObject>;
  /** The add-ons go in the namespace `home`. Default: beside the hub. */
  createGuarded(name: string, dependents: number, home?: string): Promise<Guarded>;
}

/** Prepares {@link Hubs}. */
export async function hubs(stage: Stage): Promise<Hubs> {
  const { client, cluster } = stage;
  const namespace = await cluster.createNamespace();
  const untilGuards = await mirror(stage, kindOf(GUARD));
  const untilHubs = await mirror(stage, kindOf(HUB), { namespace });
  const createHub = (name: string): Promise<AnyObject> =>
    client.create({ ...HUB, metadata: { namespace, name }, spec: {} });

  async function createGuarded(
    name: string,
    dependents: number,
    home = namespace,
  ): Promise<Guarded> {
    const labels = { hub: name };
    const hub = await createHub(name);
    const addOns = await mapEach(names(name, dependents), (addOn) =>
      client.create({ ...ADDON, metadata: { namespace: home, name: addOn, labels }, spec: {} }),
    );
    const guard = await client.create({
      ...GUARD,
      metadata: { name: `${namespace}-${name}` },
      spec: {
        target: { ...HUB, namespace, name },
        dependents: [
          { name: 'add-ons', ...ADDON, namespaces: [home], selector: { matchLabels: labels } },
        ],
      },
    });
    const seen = await untilHubs(`${name} to exist`, (objects) => objects.has(name));
    return {
      guard,
      hub,
      addOns,
      reports: (phase, remaining) =>
        untilGuards(`${name} to be ${phase} with ${remaining} dependents`, (objects) => {
          const [target] = listAt(objects.get(guard.metadata.name), ['status', 'targets']);
          return (
            valueAt(target, ['phase']) === phase && valueAt(target, ['remaining']) === remaining
          );
        }),
      isHeld: () => seen.has(name),
      released: () => untilHubs(`${name} to go`, (objects) => !objects.has(name)),
    };
  }
  return { untilHubs, createHub, createGuarded };
}

/** One guard with many dependents. `change` takes its finalizer off, and it puts that back. */
export async function guards(stage: Stage, dependents: number): Promise<Workload> {
  const { client } = stage;
  const place = await hubs(stage);
  const standing = await place.createGuarded('standing', dependents);
  return {
    app: 'hub-finalizer',
    settled: () => standing.reports('Guarded', dependents),
    async change() {
      const { metadata } = await client.patch(standing.hub, {
        merge: { metadata: { finalizers: null } },
      });
      await place.untilHubs('the finalizer to return', (objects) => {
        const { finalizers = [], resourceVersion } = objects.get(metadata.name)?.metadata ?? {};
        return finalizers.length > 0 && Number(resourceVersion) > Number(metadata.resourceVersion);
      });
    },
    async visit(name) {
      const guarded = await place.createGuarded(name, 2);
      await guarded.reports('Guarded', 2);
      await client.delete(guarded.hub);
      await guarded.reports('Draining', 2);
      await mapEach(guarded.addOns, (addOn) => client.delete(addOn));
      await guarded.released();
      await client.delete(guarded.guard);
    },
  };
}
