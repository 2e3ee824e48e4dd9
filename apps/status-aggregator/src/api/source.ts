// One entry of an aggregate's `spec.sources`.
import {
  ASPECTS,
  countOrPercent,
  duration,
  kindFields,
  kindOf,
  labelSelector,
  namespaceName,
  objectName,
  withRules,
  type Kind,
} from '@deckhands/kit';
import * as z from 'zod';

/** A duration that a timer can be set for. */
export const delay = withRules(duration, {
  rule: "duration(self) <= duration('8760h')",
  message: 'must be at most 8760h',
});

const expression = z.string().min(1).max(1024);

/** For a list of sources. A compiled expression takes over a hundred times the room of its text. */
export const notTooMuchCel = {
  rule: `self.map(s, ${[
    '(has(s.filter) ? size(s.filter) : 0)',
    '(has(s.maxAge) ? size(s.maxAge.timestamp) : 0)',
    '(has(s.rules) ? s.rules.map(r, size(r.when) + (has(r.message) ? size(r.message) : 0)).sum() : 0)',
  ].join(' + ')}).sum() <= 65536`,
  message: 'the expressions have more than 65536 characters in all; split the aggregate',
};

const rule = withRules(
  z.object({
    condition: z.enum(ASPECTS).describe('The condition that the problem bears on.'),
    status: z
      .enum(['True', 'False', 'Unknown'])
      .optional()
      .describe("Unknown, or the condition's bad status, which is the default."),
    when: expression.describe('CEL over `object`: true if it has the problem.'),
    reason: z
      .string()
      .max(64)
      .regex(/^[A-Za-z][A-Za-z0-9_]*$/)
      .describe('The problem, in one CamelCase word.'),
    message: expression
      .optional()
      .describe('CEL over `object`: the problem, for people. Default: the reason.'),
    for: delay.optional().describe('How long it must last. Default: as spec.inertia says.'),
  }),
  {
    rule: "!has(self.status) || self.status != (self.condition in ['Available', 'Upgradeable'] ? 'True' : 'False')",
    message: 'a rule reports a problem, so its status cannot be the one that means all is well',
  },
);

/** A kind, or one object of it, to leave out of a release. */
export const ignored = z
  .string()
  .max(317)
  .regex(/^[A-Za-z][-A-Za-z0-9]*(\/[^/]+)?$/, 'must be such as Secret or Ingress/web');

const release = z.object({
  kind: z
    .enum(['Helm', 'Kustomization', 'HelmRelease', 'Application'])
    .describe("Helm's own record, Flux's Kustomization or HelmRelease, or Argo CD's Application."),
  name: objectName.describe('Its name.'),
  ignore: z
    .array(ignored)
    .max(100)
    .optional()
    .describe('What not to read, as KIND or KIND/NAME, such as Secret or Ingress/web.'),
});

const RELEASE = 'Every object that a release lists, in place of apiVersion and kind.';

const fields = {
  name: namespaceName.describe('Names the source in messages, status and metrics.'),
  apiVersion: kindFields.apiVersion.optional().describe('The group and version, such as apps/v1.'),
  kind: kindFields.kind.optional().describe('The kind, such as Deployment.'),
  names: z.array(objectName).min(1).max(100).optional().describe('The objects, by name.'),
  selector: labelSelector
    .optional()
    .describe('The objects, by label. With neither this nor names, every object of the kind.'),
  filter: expression.optional().describe('CEL over `object`: false leaves it out.'),
  minCount: z
    .int()
    .min(0)
    .optional()
    .describe('How many must match; 0 lets the source be absent. Default: 1, and each of names.'),
  minAvailable: countOrPercent
    .default('100%')
    .describe('How many of the matches must be available for the source to be.'),
  impact: z
    .enum(['Critical', 'Degrading', 'Informational'])
    .default('Critical')
    .describe('Only Critical affects Available. Informational affects no condition.'),
  maxAge: z
    .object({
      timestamp: expression.describe('CEL over `object`: when it last showed life.'),
      after: delay.describe('The age at which it is stale.'),
    })
    .optional()
    .describe('Distrusts an object whose own timestamp has grown old.'),
  rules: z
    .array(rule)
    .max(16)
    .optional()
    .describe('Replaces the built-in rules. With an empty list, an object need only exist.'),
  disabled: z
    .boolean()
    .optional()
    .describe('Ignores the source. A True Available then has the reason OperatorDisabledByAdmin.'),
};

type Field = keyof typeof fields | 'namespaces' | 'namespaceSelector' | 'release';

/** Each field, and those that cannot stand beside it. */
type Exclusions = readonly (readonly [Field, readonly Field[], message: string])[];

const LOCAL: Exclusions = [
  ['names', ['selector'], 'give names or selector, not both'],
  [
    'release',
    ['apiVersion', 'kind', 'names', 'selector', 'filter', 'rules', 'maxAge'],
    'a release takes no apiVersion, kind, names, selector, filter, rules or maxAge',
  ],
];

const CLUSTER: Exclusions = [
  ...LOCAL,
  ['namespaces', ['namespaceSelector'], 'give namespaces or namespaceSelector, not both'],
  ['release', ['namespaces', 'namespaceSelector'], 'a release is found by release.namespace'],
];

const KIND_OR_RELEASE = 'give apiVersion and kind, or release';

function rulesOf(exclusions: Exclusions): { rule: string; message: string }[] {
  return [
    {
      rule: 'has(self.release) || (has(self.apiVersion) && has(self.kind))',
      message: KIND_OR_RELEASE,
    },
    ...exclusions.map(([field, others, message]) => ({
      rule: `!(has(self.${field}) && (${others.map((other) => `has(self.${other})`).join(' || ')}))`,
      message,
    })),
  ];
}

/** What the server's rules would refuse, for a source that has not been through them. */
export function mistakeIn(source: SourceSpec): string | undefined {
  const has = (field: Field): boolean => source[field] !== undefined;
  if (!has('release') && !(has('apiVersion') && has('kind'))) return KIND_OR_RELEASE;
  return CLUSTER.find(([field, others]) => has(field) && others.some(has))?.[2];
}

/** A source in the aggregate's own namespace. */
export const localSource = withRules(
  z.object({ ...fields, release: release.optional().describe(RELEASE) }),
  ...rulesOf(LOCAL),
);

/** A source anywhere in the cluster. */
export const clusterSource = withRules(
  z.object({
    ...fields,
    release: release
      .extend({ namespace: namespaceName.describe('Its namespace.') })
      .optional()
      .describe(RELEASE),
    namespaces: z
      .array(namespaceName)
      .min(1)
      .max(100)
      .optional()
      .describe('Where to look, by name. Default: everywhere.'),
    namespaceSelector: labelSelector.optional().describe('Where to look, by label.'),
  }),
  ...rulesOf(CLUSTER),
);

/** A source's `release`. Only that of a StatusAggregate has no namespace. */
export type ReleaseSpec = z.output<typeof release> & { namespace?: string };

/** A source of either kind of aggregate. */
export type SourceSpec = Omit<z.output<typeof clusterSource>, 'release'> & {
  release?: ReleaseSpec | undefined;
};

/** The kind that a source names. A release names none, so its kind equals no other. */
export function kindIn({
  apiVersion = '',
  kind = '',
}: Pick<SourceSpec, 'apiVersion' | 'kind'>): Kind {
  return kindOf({ apiVersion, kind });
}
