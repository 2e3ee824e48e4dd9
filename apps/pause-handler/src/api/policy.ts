import {
  conditionColumn,
  conditions,
  defineKind,
  kindFields,
  labelSelector,
  namespaceName,
  objectName,
  observedGeneration,
  withRules,
  type ObjectOf,
  type Reference,
  type ValidationRule,
} from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import * as z from 'zod';
import type { Problem } from './reasons.ts';
import { pauseWindow, time } from './windows.ts';

/** `clusterctl move` sees only the kinds whose CRD has this label. */
export const CLUSTERCTL_LABEL = 'clusterctl.cluster.x-k8s.io';
export const MAX_PROBLEMS = 20;

const sourceFields = {
  apiVersion: kindFields.apiVersion
    .optional()
    .describe('The group and version. Cluster and AzureManagedControlPlane need none.'),
  kind: kindFields.kind.describe('Cluster, AzureManagedControlPlane or another Cluster API kind.'),
  name: objectName.optional().describe('The one object to follow.'),
  selector: labelSelector
    .optional()
    .describe('Follows each matching object separately, with its own targets.'),
};

const sourceRules: ValidationRule[] = [
  { rule: 'has(self.name) != has(self.selector)', message: 'give either name or selector' },
  {
    rule: "has(self.apiVersion) || self.kind in ['Cluster', 'AzureManagedControlPlane']",
    message: 'this kind needs its apiVersion',
  },
  {
    rule: "!has(self.apiVersion) || self.apiVersion.matches('(^|[.])cluster[.]x-k8s[.]io/')",
    message: 'a source must be a Cluster API kind, in cluster.x-k8s.io or a group below it',
  },
];

const target = withRules(
  z.object({
    ...kindFields,
    names: z.array(objectName).min(1).max(1000).optional().describe('Chooses objects by name.'),
    selector: labelSelector
      .optional()
      .describe("Chooses objects by label. With source.selector, only among each Cluster's own."),
    ownedBySource: z.boolean().optional().describe('Chooses the objects that the source owns.'),
    allowSelfLock: z
      .boolean()
      .optional()
      .describe('Also pauses the Flux or Argo CD object that delivers this policy or its source.'),
  }),
  {
    rule: '[has(self.names), has(self.selector), has(self.ownedBySource) && self.ownedBySource].filter(given, given).size() <= 1',
    message: 'give at most one of names, selector and ownedBySource',
  },
);

const specFields = {
  paused: z.boolean().default(false).describe('Holds the targets whatever the source says.'),
  until: time.optional().describe('When the hold that paused asks for ends by itself.'),
  windows: z
    .array(pauseWindow)
    .max(32)
    .optional()
    .describe('The times at which to hold the targets, whatever the source says.'),
  reason: z
    .string()
    .max(256)
    .optional()
    .describe('Why, for people. It is shown on the policy and on each target.'),
  blockMove: z
    .boolean()
    .default(false)
    .describe(
      'Makes clusterctl move wait until every target is held. The Cluster then owns this policy.',
    ),
  onOverride: z
    .enum(['Yield', 'Enforce'])
    .default('Yield')
    .describe('Whether to report a target that someone resumes mid-pause, or to pause it again.'),
  targets: z
    .array(target)
    .max(64)
    .default([])
    .describe("What to pause. By default, a kind's objects with the source's cluster-name label."),
};

const SOURCE = 'What to follow. Without it, only paused and windows hold the targets.';

const specRules: ValidationRule[] = [
  {
    rule: "(has(self.targets) && size(self.targets) > 0) || (has(self.source) && self.source.kind == 'AzureManagedControlPlane')",
    message: 'give targets; only an AzureManagedControlPlane source brings its own',
  },
  {
    rule: 'has(self.source) || !has(self.targets) || self.targets.all(t, has(t.names) || has(t.selector))',
    message: 'without a source, each target needs names or a selector',
  },
];

const count = (description: string): z.ZodOptional<z.ZodInt> =>
  z.int().min(0).optional().describe(description);

const status = z.object({
  observedGeneration,
  conditions,
  targets: count('How many objects the policy chooses or still holds.'),
  held: count('How many of them it holds paused.'),
  delegated: count('How many of them Cluster API Provider Azure pauses itself.'),
  pausedSources: count('How many sources are paused.'),
  pausedSince: z.iso
    .datetime({ offset: true })
    .optional()
    .describe('When the oldest present pause began.'),
  nextStart: time.optional().describe('When the next window opens, after any pause under way.'),
  nextEnd: time.optional().describe('When the present or next manual or timed pause ends.'),
  missingSources: z
    .array(z.string())
    .optional()
    .describe('The sources that went missing while their namespace was not being deleted.'),
  backups: z
    .array(
      z.object({
        kind: z.string().describe('The kind, as KIND.GROUP.'),
        causes: z.array(z.string()).describe('Why the policy holds these objects.'),
        change: z.string().describe('What their records say was changed, as JSON.'),
        objects: z.array(z.string()).describe('The objects, as NAMESPACE/NAME.'),
      }),
    )
    .optional()
    .describe('A copy of the records, from which a target that loses its own is restored.'),
  touchedKinds: z
    .array(z.string())
    .optional()
    .describe('The kinds in which the policy may have holds, as KIND.GROUP.'),
  problemCount: count('How many problems there are, listed or not.'),
  problems: z
    .array(
      z.object({
        object: z.string().describe('The target, source or kind.'),
        reason: z.string().describe('What is wrong, in one CamelCase word.'),
        message: z.string().describe('What is wrong, for people.'),
      }),
    )
    .max(MAX_PROBLEMS)
    .optional()
    .describe(`The first ${MAX_PROBLEMS} problems, most serious first.`),
});

const shared = {
  group: 'deckhands.dev',
  version: 'v1alpha1',
  categories: ['deckhands'],
  status,
  columns: [
    conditionColumn('Paused'),
    { name: 'Held', type: 'integer', jsonPath: '.status.held' },
    { name: 'Targets', type: 'integer', jsonPath: '.status.targets' },
    conditionColumn('Ready'),
    conditionColumn('Ready', 'reason'),
    { name: 'Since', type: 'date', jsonPath: '.status.pausedSince' },
    // kubectl prints a date in the future as <invalid>.
    { name: 'Next start', type: 'string', jsonPath: '.status.nextStart' },
    { name: 'Next end', type: 'string', jsonPath: '.status.nextEnd' },
  ],
} as const;

export const PausePolicy = defineKind({
  ...shared,
  kind: 'PausePolicy',
  scope: 'Namespaced',
  description:
    'Pauses objects in its namespace on a schedule, by hand or with a Cluster, and restores them exactly.',
  labels: { [CLUSTERCTL_LABEL]: '' },
  spec: withRules(
    z.object({
      source: withRules(z.object(sourceFields), ...sourceRules)
        .optional()
        .describe(SOURCE),
      ...specFields,
    }),
    ...specRules,
    {
      rule: '!self.blockMove || (has(self.source) && has(self.source.name))',
      message: 'blockMove needs a source with a name',
    },
  ),
});

export const ClusterPausePolicy = defineKind({
  ...shared,
  kind: 'ClusterPausePolicy',
  scope: 'Cluster',
  description:
    'Pauses objects anywhere on a schedule, by hand or with a Cluster, and restores them exactly.',
  spec: withRules(
    z.object({
      source: withRules(
        z.object({
          ...sourceFields,
          namespace: namespaceName.optional().describe('Where the named source is.'),
        }),
        ...sourceRules,
        {
          rule: 'has(self.name) == has(self.__namespace__)',
          message: 'name and namespace go together; to narrow a selector, use spec.namespaces',
        },
      )
        .optional()
        .describe(SOURCE),
      ...specFields,
      blockMove: specFields.blockMove.describe('Must be false: only a PausePolicy is moved.'),
      namespaces: z
        .array(namespaceName)
        .min(1)
        .max(1000)
        .optional()
        .describe("Where targets and selected sources are. Default: a named source's, or all."),
      namespaceSelector: labelSelector
        .optional()
        .describe('Chooses namespaces by label. With namespaces, both must agree.'),
    }),
    ...specRules,
    {
      rule: '!self.blockMove',
      message: 'blockMove needs a PausePolicy, because a Cluster cannot own a ClusterPausePolicy',
    },
  ),
});

export type Policy = ObjectOf<typeof ClusterPausePolicy>;

/** What a problem does to the conditions, most serious first. The first two also end `Ready`. */
export const IMPACTS = ['PausedUnknown', 'PausedFalse', 'ReadyFalse', 'None'] as const;

/** An entry of `status.problems`: something that is wrong, or not done yet. */
export interface StatusProblem extends Problem {
  readonly object: string;
  /** Default: `PausedFalse`, since it leaves a pause incomplete. */
  readonly impact?: (typeof IMPACTS)[number];
}

/** How records name a policy. A name survives a move, and a uid does not. */
export function policyId({ kind, metadata }: Reference): string {
  return `${kind}/${keyText(metadata)}`;
}

/** A policy that asks for nothing. A deleted one finds its holds without its spec, too. */
export function withEmptySpec(policy: Policy): Policy {
  return { ...policy, spec: { paused: false, blockMove: false, onOverride: 'Yield', targets: [] } };
}
