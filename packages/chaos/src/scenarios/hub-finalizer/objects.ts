// Hub components, their dependents, and three guards.
import { kindOf, manifest, type Manifest } from '@deckhands/kit';
import * as z from 'zod';

const HUB = { apiVersion: 'operator.open-cluster-management.io/v1', kind: 'InternalHubComponent' };
const ADD_ON = {
  apiVersion: 'addon.open-cluster-management.io/v1alpha1',
  kind: 'ManagedClusterAddOn',
};
const CONFIG = { apiVersion: 'v1', kind: 'ConfigMap' };

export const Guard = kindOf({ apiVersion: 'deckhands.dev/v1alpha1', kind: 'DeletionGuard' });
export const Hub = kindOf(HUB);
export const AddOn = kindOf(ADD_ON);
export const Config = kindOf(CONFIG);

export const NAMESPACE = 'default';
export const HUBS = ['east', 'west', 'north', 'south'] as const;
export const GUARDS = ['drain', 'wait', 'deny'] as const;
/** The values of a dependent's label `role`. No guard selects a `spare`. */
export const ROLES = ['first', 'last', 'awaited', 'spare'] as const;
/** Annotations that exempt a hub from every guard. */
export const EXEMPTIONS = [
  'deckhands.dev/force-release',
  'clusterctl.cluster.x-k8s.io/delete-for-move',
] as const;

const Selector = z.object({ matchLabels: z.record(z.string(), z.string()) });
const Entry = z.object({
  apiVersion: z.string(),
  kind: z.string(),
  selector: Selector,
  policy: z.enum(['Wait', 'Delete']),
  wave: z.number(),
});
/** One of a guard's `dependents`. Each also asks that the label `hub` names the target. */
export type Entry = z.output<typeof Entry>;

/** As much of a guard's spec as these guards use. */
export const Spec = z.object({
  target: z.object({ selector: Selector }),
  dependents: z.array(Entry),
  mode: z.enum(['Finalizer', 'Deny']),
  attach: z.enum(['Always', 'WhileInUse']),
  finalizer: z.string().optional(),
});

/** A hub that these guards select. */
export function hubFor(name: string, guards: readonly string[]): Manifest {
  const labels = Object.fromEntries(guards.map((guard) => [guard, 'yes']));
  return manifest(Hub, { metadata: { name, namespace: NAMESPACE, labels }, spec: {} });
}

/** A dependent of a hub. Its name says only where it began. */
export function dependentFor(hub: string, role: string, isAddOn: boolean): Manifest {
  const metadata = { name: `${hub}-${role}`, namespace: NAMESPACE, labels: { hub, role } };
  return isAddOn ? manifest(AddOn, { metadata, spec: {} }) : manifest(Config, { metadata });
}

/** A guard in one of its two editions. The strict one selects more, or deletes more. */
export function guardFor(name: (typeof GUARDS)[number], isStrict: boolean): Manifest {
  const target = { ...HUB, namespace: NAMESPACE, selector: { matchLabels: { [name]: 'yes' } } };
  const awaited = entries('awaited', 'Wait', 0);
  const chosen = isStrict ? [...awaited, ...entries('last', 'Wait', 0)] : awaited;
  const specs = {
    drain: {
      dependents: [
        ...entries('first', 'Delete', 0),
        ...(isStrict ? awaited : []),
        ...entries('last', isStrict ? 'Delete' : 'Wait', 1),
      ],
    },
    wait: { dependents: chosen, attach: 'WhileInUse', finalizer: 'example.com/cleanup' },
    deny: { dependents: chosen, mode: 'Deny' },
  };
  return manifest(Guard, { metadata: { name }, spec: { target, ...specs[name] } });
}

function entries(role: string, policy: Entry['policy'], wave: number): object[] {
  return [ADD_ON, CONFIG].map((kind) => ({
    ...kind,
    name: `${role}-${kind.kind.toLowerCase()}`,
    selector: { matchLabels: { role } },
    match: 'object.metadata.labels.hub == target.metadata.name',
    policy,
    wave,
  }));
}
