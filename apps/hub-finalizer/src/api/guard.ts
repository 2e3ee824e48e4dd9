import {
  conditionColumn,
  conditions,
  defineKind,
  duration,
  inField,
  keyedBy,
  kindFields,
  labelSelector,
  namespaceName,
  objectName,
  observedGeneration,
  qualifiedName,
  withRules,
  type Context,
  type DraftOf,
  type Frozen,
  type KubeObject,
  type ObjectOf,
  type ValidationRule,
} from '@deckhands/kit';
import * as z from 'zod';

/** The operator's name, which its own Deployment, account and roles share. */
export const OPERATOR_NAME = 'hub-finalizer';
/** How many targets a guard's status lists. */
export const MAX_LISTED_TARGETS = 20;
/** How many blockers a target's status lists, and how many finalizers of each. */
export const MAX_LISTED_BLOCKERS = 5;

/** As a target, this stands for all the objects of a Helm release. No server has such a kind. */
export const HELM_RELEASE = { apiVersion: 'helm.sh/v3', kind: 'Release' } as const;
/** What Helm allows, which is also a label's value. */
export const RELEASE_NAME = '^[a-z0-9]([-a-z0-9.]{0,51}[a-z0-9])?$';

/** Whether a guard's target, or an object, is a Helm release. */
export function isHelmRelease({ apiVersion, kind }: { apiVersion: string; kind: string }): boolean {
  return apiVersion === HELM_RELEASE.apiVersion && kind === HELM_RELEASE.kind;
}

/** The kinds that Kubernetes' own objects can name, with their groups. */
const NAMED_KINDS = {
  Secret: '',
  ConfigMap: '',
  ServiceAccount: '',
  PersistentVolumeClaim: '',
  StorageClass: 'storage.k8s.io/',
  IngressClass: 'networking.k8s.io/',
  PriorityClass: 'scheduling.k8s.io/',
};
/** The kinds that have built-in relations, and so need no `dependents`. */
const RELATED_KINDS = {
  ...NAMED_KINDS,
  CustomResourceDefinition: 'apiextensions.k8s.io/',
  Release: 'helm.sh/',
};

export type NamedKind = keyof typeof NAMED_KINDS;
export function isNamedKind(kind: string): kind is NamedKind {
  return Object.hasOwn(NAMED_KINDS, kind);
}

/** What the name of an object can hold, a custom resource's too. */
export const USUAL_NAME = '^[-a-z0-9.]+$';
/** Matches `GROUP/KIND` for the kinds that take other characters, as `system:node` has. */
export const FREELY_NAMED =
  '^((rbac.authorization|certificates).k8s.io/.*|.*[.]openshift.io/.*|[a-z0-9.]*/(CSIDriver|IPAddress|PodDisruptionBudget))$';
/** Why a name is refused. */
export const NOT_A_NAME =
  'a name has only lower-case letters, digits, - and . and is no pattern or list. Use a selector for several objects';

const isFreelyNamed = `(self.apiVersion.find('^.*/') + self.kind).matches('${FREELY_NAMED}')`;

const notAGuard: ValidationRule = {
  rule: "!(self.kind == 'DeletionGuard' && self.apiVersion.startsWith('deckhands.dev/'))",
  message: 'cannot name DeletionGuards',
};

const target = withRules(
  z.object({
    ...kindFields,
    namespace: namespaceName
      .optional()
      .describe('Where to look. A namespaced kind needs it with name. Default: every namespace.'),
    name: objectName.optional().describe('The one object to keep.'),
    selector: labelSelector.optional().describe('Keeps every object with these labels.'),
  }),
  { rule: 'has(self.name) != has(self.selector)', message: 'needs either name or selector' },
  {
    rule: `!has(self.name) || self.name.matches('${USUAL_NAME}') || ${isFreelyNamed}`,
    message: NOT_A_NAME,
    fieldPath: '.name',
  },
  {
    rule: "self.kind == oldSelf.kind && self.apiVersion.find('^.*/') == oldSelf.apiVersion.find('^.*/')",
    message: 'the kind and its group cannot be changed',
  },
  notAGuard,
);

const narrows = (selector: string): string =>
  ['matchLabels', 'matchExpressions']
    .map((part) => `self.${selector}.${part}`)
    .map((tests) => `(has(self.${selector}) && has(${tests}) && size(${tests}) > 0)`)
    .join(' || ');

const entry = withRules(
  z.object({
    name: namespaceName.describe('Names this entry in status and Events.'),
    ...kindFields,
    names: z.array(objectName).min(1).max(256).optional().describe('Only objects so named.'),
    namespaces: z
      .array(namespaceName)
      .min(1)
      .max(256)
      .optional()
      .describe('Only objects in these namespaces.'),
    namespaceSelector: labelSelector
      .optional()
      .describe('Only objects in namespaces with these labels.'),
    selector: labelSelector.optional().describe('Only objects with these labels.'),
    match: z
      .string()
      .min(1)
      .max(4096)
      .optional()
      .describe('Only objects for which this CEL, over `object` and `target`, is true.'),
    policy: z
      .enum(['Wait', 'Delete'])
      .default('Wait')
      .describe('Whether to wait for them to go, or to delete them once the target is deleted.'),
    wave: z
      .int()
      .min(0)
      .max(1000)
      .default(0)
      .describe('They are deleted only after everything in lower waves has gone.'),
  }),
  {
    rule: `self.policy != 'Delete' || has(self.names) || has(self.namespaces) || has(self.match) || ${narrows('selector')} || ${narrows('namespaceSelector')}`,
    message: 'Delete needs names, namespaces, match, or a selector that is not empty',
  },
  {
    rule: `!has(self.names) || self.names.all(each, each.matches('${USUAL_NAME}')) || ${isFreelyNamed}`,
    message: NOT_A_NAME,
    fieldPath: '.names',
  },
  notAGuard,
);

// Compiling is slow, and few expressions are remembered.
const entries = withRules(z.array(entry).min(1).max(32), {
  rule: 'self.map(each, has(each.match) ? size(each.match) : 0).sum() <= 16384',
  message: 'the match expressions may have 16384 characters in all',
});

const finalizer = withRules(qualifiedName, {
  rule: "self.contains('/') && !self.matches('^([^/]*[.])?(deckhands[.]dev|kubernetes[.]io|k8s[.]io)/')",
  message: 'needs a domain of your own, as in example.com/cleanup',
});

const timeout = z.object({
  after: withRules(duration, {
    rule: "duration(self) > duration('0s')",
    message: 'must be longer than zero',
  }).describe("How long after the target's deletionTimestamp, such as 30m."),
  action: z
    .enum(['Report', 'Release'])
    .default('Report')
    .describe('Whether to report Stalled and keep waiting, or to let the target go.'),
});

const spec = withRules(
  z.object({
    target: target.describe(
      'What to keep. For a whole Helm release, use the kind Release of helm.sh/v3.',
    ),
    dependents: keyedBy(entries, 'name')
      .optional()
      .describe(
        'What must go first. An object counts if it passes every test of any one entry. Default: whatever uses the target, if its kind has built-in relations.',
      ),
    mode: z
      .enum(['Finalizer', 'Deny'])
      .default('Finalizer')
      .describe('Finalizer lets a deletion start and holds its end. Deny refuses it outright.'),
    attach: z
      .enum(['Always', 'WhileInUse'])
      .default('Always')
      .describe('When a target has the finalizer. Deny labels a target only while it is in use.'),
    finalizer: finalizer
      .optional()
      .describe('The finalizer to use. It cannot be changed. Default: deckhands.dev/guard-NAME.'),
    timeout: timeout.optional().describe('What to do about a slow deletion. Default: wait.'),
  }),
  {
    rule: 'has(self.finalizer) ? has(oldSelf.finalizer) && self.finalizer == oldSelf.finalizer : !has(oldSelf.finalizer)',
    message: 'finalizer cannot be added, changed or removed',
  },
  {
    rule: `has(self.dependents) || (self.target.apiVersion.find('^.*/') + self.target.kind) in ${JSON.stringify(Object.entries(RELATED_KINDS).map(([kind, group]) => group + kind))}`,
    message: `this kind of target needs dependents. Only these have built-in relations: ${Object.keys(RELATED_KINDS).join(', ')}`,
  },
  {
    rule: "self.mode != 'Deny' || !has(self.dependents) || self.dependents.all(each, each.policy == 'Wait')",
    message: 'mode Deny supports only policy Wait, since a refused deletion never starts',
  },
  {
    rule: `!self.target.apiVersion.startsWith('helm.sh/') || self.target.kind != 'Release' || (self.target.apiVersion == '${HELM_RELEASE.apiVersion}' && self.mode == 'Deny' && has(self.target.namespace) && has(self.target.name) && self.target.name.matches('${RELEASE_NAME}'))`,
    message: `a Helm release needs mode Deny, the apiVersion ${HELM_RELEASE.apiVersion}, a namespace and its name`,
  },
  {
    rule: "self.mode != 'Deny' || !(has(self.finalizer) || has(self.timeout))",
    message: 'mode Deny takes no finalizer or timeout',
  },
  {
    rule: "self.mode != 'Deny' || !self.target.apiVersion.startsWith('admissionregistration.k8s.io/') || !self.target.kind.contains('AdmissionPolicy')",
    message: 'mode Deny cannot protect admission policies, which Kubernetes exempts from them',
  },
);

const blocker = z.object({
  dependent: z.string().describe('The entry of spec.dependents that selects it, or else its kind.'),
  kind: z.string().describe('Its kind.'),
  namespace: z.string().optional().describe('Its namespace.'),
  name: z.string().describe('Its name.'),
  finalizers: z.array(z.string()).optional().describe('Its first five finalizers.'),
  deletionTimestamp: z.string().optional().describe('When it was deleted, if it has been.'),
  recreated: z.boolean().optional().describe('Whether it was made after the target was deleted.'),
});

const targetStatus = z.object({
  name: z.string().describe("The target's name."),
  namespace: z.string().optional().describe("The target's namespace."),
  uid: z.string().describe("The target's uid."),
  phase: z
    .enum(['Draining', 'TooLate', 'Refused', 'Pending', 'Guarded', 'Exempt', 'Released', 'Unused'])
    .describe('Where the target stands.'),
  deletionTimestamp: z.string().optional().describe('When it was deleted, if it has been.'),
  remaining: z.int().optional().describe('How many dependents it has. Absent if not known.'),
  blockers: z.array(blocker).optional().describe('The first five that hold up its deletion.'),
});

/** Keeps a target until its dependents have gone. */
export const DeletionGuard = defineKind({
  group: 'deckhands.dev',
  version: 'v1alpha1',
  kind: 'DeletionGuard',
  scope: 'Cluster',
  categories: ['deckhands'],
  description: 'Keeps a target until everything that needs it has gone.',
  spec,
  status: z.object({
    observedGeneration,
    conditions,
    held: z.int().optional().describe('How many targets are Guarded or Draining.'),
    targets: z
      .array(targetStatus)
      .optional()
      .describe('The first twenty targets, with those that need attention first.'),
    seen: z
      .array(z.string())
      .optional()
      .describe('The kinds, namespaces and target in the spec that it has seen to exist.'),
    markedIn: z
      .array(z.string())
      .optional()
      .describe('The namespaces in which it may have marked a target, or * for any.'),
    admission: z
      .string()
      .optional()
      .describe('A digest of the admission policies and bindings that have settled, or unsettled.'),
  }),
  columns: [
    { name: 'Kind', jsonPath: '.spec.target.kind' },
    { name: 'Namespace', jsonPath: '.spec.target.namespace' },
    { name: 'Target', jsonPath: '.spec.target.name' },
    { name: 'Mode', jsonPath: '.spec.mode' },
    { name: 'Held', jsonPath: '.status.held', type: 'integer' },
    conditionColumn('Ready'),
    conditionColumn('Ready', 'reason'),
    conditionColumn('Blocking'),
    conditionColumn('Stalled'),
  ],
});
/** A guard as a run edits it. */
export type GuardDraft = DraftOf<ObjectOf<typeof DeletionGuard>>;

/** A stored spec, unless it does not fit the schema, as on an older or looser CRD. */
export function validSpec(stored: unknown): Guard['spec'] | undefined {
  return spec.safeParse(stored).data;
}

/** What is left of a guard whose spec does not fit the schema: enough to find its marks. */
export function withMarksOnly({ metadata, spec: stored, status }: Guard): Guard {
  const kind = z.object({ apiVersion: z.string(), kind: z.string() });
  const text = z.string().optional().catch(undefined);
  const where = kind.extend({ namespace: text, name: text });
  const marks = z.object({ target: where, finalizer: z.string().optional() });
  const known = inField('spec', () => marks.parse(stored));
  return {
    metadata,
    status,
    spec: { ...known, dependents: [], mode: 'Finalizer', attach: 'Always' },
  };
}

/** A target or dependent. Its resourceVersion is blank, so that heartbeats wake nobody. */
export type SeenObject = Frozen<KubeObject>;

/** As much of a guard as its rules need. */
export interface Guard {
  readonly metadata: {
    readonly name: string;
    readonly creationTimestamp: string;
    readonly deletionTimestamp?: string;
  };
  readonly spec: Frozen<z.output<typeof spec>>;
  readonly status?: Frozen<Pick<GuardDraft['status'], 'targets' | 'seen' | 'markedIn'>> | undefined;
}
/** One entry of `spec.dependents`. */
export type WrittenEntry = Frozen<z.output<typeof entry>>;
/** One entry of `status.targets`. */
export type TargetStatus = z.output<typeof targetStatus>;
/** One entry of a target's `blockers`. */
export type Blocker = z.output<typeof blocker>;
/** Where a target stands. */
export type Phase = TargetStatus['phase'];
/** The phases, with those that need attention first. */
export const PHASES: readonly Phase[] = targetStatus.shape.phase.options;

/** The conditions of a guard. */
export const CONDITIONS = ['Ready', 'Blocking', 'Stalled'] as const;
/** What one run of a guard can do. */
export type GuardContext = Context<(typeof CONDITIONS)[number]>;
