// A Secret under a guard with no dependents, and a ServiceAccount that uses it.
import { hasFinalizer, isTerminating, listAt, manifest, reference } from '@deckhands/kit';
import type { AnyObject } from '@deckhands/kit';
import { Secret, ServiceAccount } from '@deckhands/kit/kinds';
import { isOf, type Moment } from '../../history/moment.ts';
import type { Invariant, Stage } from '../../scenario.ts';
import { Guard, NAMESPACE } from './objects.ts';

const KEY = { namespace: NAMESPACE, name: 'registry' };
const FINALIZER = 'deckhands.dev/guard-registry';

/** What the manual's presets `users` and `secrets` allow. */
export const SECRET_RULES = [
  { apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list', 'watch', 'patch'] },
  ...Object.entries({
    '': ['pods', 'replicationcontrollers', 'serviceaccounts'],
    apps: ['deployments', 'statefulsets', 'daemonsets', 'replicasets'],
    batch: ['cronjobs', 'jobs'],
    'networking.k8s.io': ['ingresses'],
  }).map(([group, resources]) => ({
    apiGroups: [group],
    resources,
    verbs: ['get', 'list', 'watch'],
  })),
];

export const SECRET_OBJECTS = [
  manifest(Secret, { metadata: KEY }),
  manifest(Guard, {
    metadata: { name: KEY.name },
    spec: { target: { apiVersion: 'v1', kind: 'Secret', ...KEY } },
  }),
];

/** Makes the Secret if it has gone, starts or stops using it, and deletes it. */
export async function deleteSecret({ user }: Stage, isUsed: boolean): Promise<void> {
  await user.apply(manifest(Secret, { metadata: KEY }));
  const imagePullSecrets = isUsed ? [{ name: KEY.name }] : [];
  await user.apply(manifest(ServiceAccount, { metadata: KEY, imagePullSecrets }));
  await user.delete(reference(Secret, KEY));
}

const isInUse = (moment: Moment): boolean =>
  listAt(moment.get(ServiceAccount, KEY), ['imagePullSecrets']).length > 0;
const isHeld = (secret: AnyObject): boolean => hasFinalizer(secret, FINALIZER);

/** The reads behind a release all come after the deletion, so this needs no window. */
export const secretOutlivesItsUser: Invariant = ({ request, old, type, object, before }) => {
  if (!request || !old || !isOf(Secret, old) || !isHeld(old)) return undefined;
  if (type !== 'DELETED' && isHeld(object)) return undefined;
  const draining = before.lineage().filter((moment) => {
    const then = moment.get(Secret, KEY);
    return then?.metadata.uid === old.metadata.uid && isTerminating(then);
  });
  return draining.some((moment) => !isInUse(moment)) || 'the Secret was released';
};

/** What the operator still has to do to the Secret. */
export function unsettledSecret(now: Moment): string[] {
  const secret = now.get(Secret, KEY);
  if (!secret) return [];
  if (!isTerminating(secret)) return isHeld(secret) ? [] : ['the Secret must be held'];
  return isHeld(secret) && !isInUse(now) ? ['the Secret must be released'] : [];
}
