// A release's marks are bindings of the chart's admission policies. Labels would need the right to
// patch every object, and Helm goes on to the next object after one is refused.
import { isNotInstalled, kindOf, manifest, Unavailable } from '@deckhands/kit';
import type { Manifest, Reader, Reads } from '@deckhands/kit';
import { ensure, jsonEqual } from '@deckhands/kit/internal';
import { ValidatingAdmissionPolicyBinding as Binding } from '@deckhands/kit/kinds';
import { OPERATOR_NAME, type Guard, type SeenObject } from '../../api/guard.ts';
import { FORCE_RELEASE, keyOf } from '../marks.ts';
import { CHANGING, type Release } from './release.ts';

/** Refuses whatever its binding matches, unless the binding finds a parameter. */
export const OBJECTS_POLICY = 'hub-finalizer-release-in-use';
/** Refuses to record that a release is being uninstalled. */
export const RECORD_POLICY = 'hub-finalizer-release-record';

type Spec = NonNullable<Binding['spec']>;
type Rule = NonNullable<NonNullable<Spec['matchResources']>['resourceRules']>[number];

/** A release's bindings as they are, and as they should be. */
export interface Bindings {
  readonly stored: readonly SeenObject[];
  /** Absent while the release cannot be read. */
  readonly wanted: readonly Manifest[] | undefined;
  readonly areCurrent: boolean;
}

const ROLES = ['objects', 'record', 'warning'] as const;

function nameFor(guard: Guard, role: (typeof ROLES)[number]): string {
  return `${OPERATOR_NAME}-${keyOf(guard).replace(/^.*\//, '').replace(/\.?_/, '-')}-${role}`;
}

/** Those of a guard's bindings that exist. */
export async function storedBindings(reader: Reader, guard: Guard): Promise<SeenObject[]> {
  return reader.list(Binding, { names: ROLES.map((role) => nameFor(guard, role)) });
}

/** Compares a guard's bindings with those that a release needs. */
export function bindingsOf(stored: readonly SeenObject[], wanted?: readonly Manifest[]): Bindings {
  const isStored = (binding: Manifest): boolean =>
    stored.some(
      (each) =>
        each.metadata.name === binding.metadata.name && jsonEqual(specOf(each), specOf(binding)),
    );
  return { stored, wanted, areCurrent: wanted ? wanted.every(isStored) : stored.length > 0 };
}

const specOf = (binding: object): unknown => ('spec' in binding ? binding.spec : undefined);

/** The bindings that keep a release. They spell out the server's defaults, so as to compare equal. */
export function wantedBindings(reads: Reads, guard: Guard, release: Release): Manifest[] {
  const { namespace, name } = release.metadata;
  const bind = (role: (typeof ROLES)[number], spec: Spec): Manifest =>
    manifest(Binding, {
      metadata: { name: nameFor(guard, role), labels: { [keyOf(guard)]: 'deny' } },
      spec,
    });
  const records = {
    matchPolicy: 'Equivalent',
    namespaceSelector: namespacesCalled([namespace]),
    objectSelector: { matchLabels: { owner: 'helm', name } },
  };
  return [
    bind('objects', {
      policyName: OBJECTS_POLICY,
      validationActions: ['Deny'],
      matchResources: partsOf(reads, release),
      paramRef: { namespace, selector: newChange(release), parameterNotFoundAction: 'Deny' },
    }),
    bind('record', {
      policyName: RECORD_POLICY,
      validationActions: ['Deny'],
      matchResources: records,
    }),
    // Helm prints a warning, and not a refusal.
    bind('warning', {
      policyName: RECORD_POLICY,
      validationActions: ['Warn'],
      matchResources: records,
    }),
  ];
}

/**
 * An upgrade deletes as an uninstall does, but first stores a pending revision. The API server sees
 * that by itself, so no upgrade waits for this operator. Once the operator has seen it too, the
 * binding names that revision's objects, and one that Helm abandons leaves nothing open.
 */
function newChange({ metadata, changing }: Release): NonNullable<Spec['paramRef']>['selector'] {
  const known = { key: 'version', operator: 'NotIn', values: [...changing] };
  return {
    matchLabels: { owner: 'helm', name: metadata.name },
    matchExpressions: [
      { key: 'status', operator: 'In', values: CHANGING },
      ...(changing.length > 0 ? [known] : []),
    ],
  };
}

function partsOf(
  reads: Reads,
  { metadata: { namespace }, parts }: Release,
): Spec['matchResources'] {
  const home = { apiVersion: 'v1', kind: 'Namespace', namespace, name: namespace };
  const namespaces = new Set([namespace]);
  const rules = new Map<string, { group: string; plural: string; names: Set<string> }>();
  for (const part of [home, ...parts]) {
    const served = reads.attempt(() => reads.resource({ ...kindOf(part), version: undefined }));
    if (isNotInstalled(served)) continue;
    if (served instanceof Unavailable) throw served;
    const { group, plural, namespaced } = served;
    ensure(rules, `${plural}.${group}`, () => ({
      group,
      plural,
      names: new Set<string>(),
    })).names.add(part.name);
    if (namespaced) namespaces.add(part.namespace);
    if (part.kind === 'Namespace') namespaces.add(part.name);
  }
  return {
    matchPolicy: 'Equivalent',
    namespaceSelector: namespacesCalled([...namespaces]),
    objectSelector: {
      matchExpressions: [{ key: FORCE_RELEASE, operator: 'NotIn', values: ['true'] }],
    },
    resourceRules: Array.from(rules.values(), ({ group, plural, names }): Rule => ({
      operations: ['DELETE'],
      apiGroups: [group],
      apiVersions: ['*'],
      resources: [plural],
      resourceNames: [...names],
      scope: '*',
    })),
  };
}

function namespacesCalled(
  values: string[],
): NonNullable<Spec['matchResources']>['namespaceSelector'] {
  return { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values }] };
}
