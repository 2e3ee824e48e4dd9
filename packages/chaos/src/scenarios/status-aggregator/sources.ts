// The sources that users choose from, and what the manual says that each should show.
import {
  conditionsOf,
  entry,
  getCondition,
  kindOf,
  listAt,
  textAt,
  valueAt,
  type AnyObject,
  type JsonObject,
} from '@deckhands/kit';
import type { Moment } from '../../history/moment.ts';
import {
  CONFIG_MAP,
  CORE,
  DEPLOYMENT,
  KUSTOMIZATION,
  PARTS,
  SHOP,
  StatusAggregate,
  type Part,
} from './objects.ts';

/** What something makes of two conditions, once inertia has passed. */
interface Health {
  readonly Available: string;
  readonly Degraded: string;
}

export const WELL: Health = { Available: 'True', Degraded: 'False' };
export const BLIND: Health = { Available: 'Unknown', Degraded: 'Unknown' };
const WEAK: Health = { Available: 'True', Degraded: 'True' };
const DOWN: Health = { Available: 'False', Degraded: 'True' };
const SILENT: Health = { Available: 'Unknown', Degraded: 'True' };

export interface Source {
  readonly spec: JsonObject & { readonly name: string };
  readonly health: (now: Moment) => Health;
}

/** The role that lets the operator read {@link SETTINGS_SOURCE}, until the users' last word. */
export const SETTINGS_ROLE = {
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name: 'read-settings' },
};

export const SETTINGS_SOURCE: Source = {
  spec: { name: 'settings', ...CONFIG_MAP, minCount: 0 },
  health: (now) => (now.get(kindOf(SETTINGS_ROLE), SETTINGS_ROLE.metadata) ? WELL : BLIND),
};

/** Sources that are well at times. */
export const SOUND: readonly Source[] = [
  ...PARTS.map(single),
  {
    spec: { name: 'core', ...DEPLOYMENT, selector: { matchLabels: CORE } },
    health(now) {
      const core = now
        .list(kindOf(DEPLOYMENT))
        .filter(({ metadata }) => entry(metadata.labels, 'tier'));
      return core.length > 0 ? worstOf(core.map(builtIn)) : DOWN;
    },
  },
  {
    spec: { name: 'optional', ...KUSTOMIZATION, minCount: 0 },
    health: (now) => worstOf(now.list(kindOf(KUSTOMIZATION)).map(builtIn)),
  },
];

/** Sources whose evidence is always missing. */
export const HOPELESS: readonly [Source, ...Source[]] = [
  {
    spec: { name: 'forbidden', apiVersion: 'v1', kind: 'Secret', minCount: 0 },
    health: () => BLIND,
  },
  { spec: { name: 'absent', apiVersion: 'example.com/v1', kind: 'Widget' }, health: () => DOWN },
  {
    spec: { name: 'failing', ...CONFIG_MAP, minCount: 0, filter: 'object.nope' },
    health: () => BLIND,
  },
];

const LOCAL = { apiVersion: 'deckhands.dev/v1alpha1', kind: StatusAggregate.kind };

/** For a StatusAggregate, which it selects too. */
export const CYCLE: Source = { spec: { name: 'cycle', ...LOCAL }, health: () => SILENT };

/** For a ClusterStatusAggregate. */
export const NESTED: Source = {
  spec: { name: 'nested', ...LOCAL, names: [SHOP.name] },
  health(now) {
    const shop = now.get(StatusAggregate, SHOP);
    if (!shop) return DOWN;
    const ready = statusOf(shop, 'Ready');
    if (ready === 'True') return WELL;
    return { Available: statusOf(shop, 'Available'), Degraded: ready === 'False' ? 'True' : ready };
  },
};

/** The sources that an aggregate's spec lists. */
export function sourcesOf(aggregate: AnyObject): Source[] {
  const names = listAt(aggregate, ['spec', 'sources']).map((each) => textAt(each, ['name']));
  return [...SOUND, ...HOPELESS, SETTINGS_SOURCE, CYCLE, NESTED].filter(({ spec }) =>
    names.includes(spec.name),
  );
}

export function worstOf(all: readonly Health[]): Health {
  const worst = (type: keyof Health, bad: string): string =>
    [bad, 'Unknown'].find((status) => all.some((each) => each[type] === status)) ?? WELL[type];
  return { Available: worst('Available', 'False'), Degraded: worst('Degraded', 'True') };
}

export function statusOf(object: AnyObject | undefined, type: string): string {
  return getCondition(conditionsOf(object), type)?.status ?? 'absent';
}

/** One part by name: a Deployment by the built-in rules, and a Kustomization by CEL. */
export function single(part: Part): Source {
  const { apiVersion, kind, metadata } = part;
  const when = "!hasCondition(object, 'Ready', 'True')";
  const hasRules = kind === KUSTOMIZATION.kind;
  const rules = hasRules && { rules: [{ condition: 'Available', when, reason: 'NotReady' }] };
  return {
    spec: { name: metadata.name, apiVersion, kind, names: [metadata.name], ...rules },
    health(now) {
      const object = now.get(kindOf(part), metadata);
      if (!object || (hasRules && statusOf(object, 'Ready') !== 'True')) return DOWN;
      return builtIn(object);
    },
  };
}

function builtIn(object: AnyObject): Health {
  const observed = Number(valueAt(object, ['status', 'observedGeneration']));
  if (!(observed > 0)) return SILENT;
  const pods = valueAt(object, ['status', 'availableReplicas']) ?? 0;
  const isDown =
    object.kind === DEPLOYMENT.kind ? pods === 0 : statusOf(object, 'Ready') === 'False';
  if (isDown) return DOWN;
  return pods === 1 || observed !== object.metadata.generation ? WEAK : WELL;
}
