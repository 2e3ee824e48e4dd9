import {
  ASPECTS,
  conditionColumn,
  conditions,
  defineKind,
  externalKind,
  FINDING_STATES,
  keyedBy,
  observedGeneration,
  withRules,
  type Condition,
  type ObjectOf,
  type Reference,
  type RelatedObject,
  type ValidationRule,
} from '@deckhands/kit';
import * as z from 'zod';
import { clusterSource, delay, localSource, notTooMuchCel, type SourceSpec } from './source.ts';

/** The default of `clusterOperator.tolerateUnknown`. */
export const TOLERATE_UNKNOWN = '2m';

/** The conditions that both kinds of aggregate have. */
export const CONDITIONS = ['Ready', ...ASPECTS] as const;

const time = z.iso.datetime({ offset: true });

const versions = keyedBy(
  z
    .array(
      z.object({
        name: z.string().min(1).max(253).describe('What has the version, such as operator.'),
        value: z.string().min(1).max(512).describe('The version, such as 1.4.0.'),
      }),
    )
    .max(32),
  'name',
).optional();

const commonSpec = {
  suspend: z.boolean().default(false).describe('Stops judging. Every condition is Unknown.'),
  inertia: z
    .object({
      degraded: delay.default('2m').describe('Before Degraded turns True.'),
      available: delay.default('0s').describe('Before Available turns False.'),
      recovery: delay.default('0s').describe('Before either turns back.'),
    })
    .prefault({})
    .describe('How long a change must last before it shows. Ready turns False at once.'),
  versions: versions.describe('Copied to status.versions once the aggregate is Ready.'),
};

function listOfSources<S extends z.ZodType<{ name: string }>>(source: S): z.ZodArray<S> {
  const list = withRules(z.array(source).min(1).max(32), notTooMuchCel);
  return keyedBy(list, 'name').describe('The parts that make up the whole.');
}

const problem = z.object({
  type: z.enum(ASPECTS).describe('The condition that it bears on.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('The status that it gives that condition.'),
  state: z.enum(FINDING_STATES).describe('Active and Recovering count; Pending soon will.'),
  reason: z.string().describe('What is wrong, in one CamelCase word.'),
  message: z.string().describe('What is wrong, and with which objects.'),
  since: time.describe('When its clock started.'),
  for: z.string().optional().describe('Its own inertia, if it has one.'),
  clearedAt: time.optional().describe('When it went away, while recovery keeps it.'),
});

const sourceStatus = z.object({
  name: z.string().describe('The name in spec.sources.'),
  matched: z.int().optional().describe('How many objects match. Absent if they were not read.'),
  available: z.int().optional().describe('How many of those are available.'),
  suspended: z.int().optional().describe('How many of those are suspended or paused, if any are.'),
  completed: z
    .object({
      selection: z
        .string()
        .describe('How the source chose them. They are forgotten if it changes.'),
      jobs: z.array(z.string()).describe('The namespace and name of each.'),
      failed: z.array(z.string()).optional().describe('Those of a release that were seen to fail.'),
    })
    .optional()
    .describe('Jobs that were seen complete, and so are not missed once they are cleaned up.'),
  badSince: time.optional().describe('When the oldest of its present problems began.'),
  problems: z.array(problem).optional().describe('What is wrong, even within inertia.'),
});

const relatedObject = z.object({
  group: z.string().describe('Its API group, which is empty for the core group.'),
  resource: z.string().describe('Its kind, as a lower-case plural.'),
  namespace: z.string().optional().describe('Its namespace, if it has one.'),
  name: z.string().describe('Its name, or empty for every object of the kind there.'),
});

const common = {
  group: 'deckhands.dev',
  version: 'v1alpha1',
  categories: ['deckhands'],
  status: z.object({
    observedGeneration,
    conditions,
    sources: z.array(sourceStatus).optional().describe('What each source shows.'),
    versions: versions.describe('The spec.versions with which it was last Ready.'),
    relatedObjects: z
      .array(relatedObject)
      .optional()
      .describe('What the sources match, in up to 100 entries.'),
  }),
  columns: [
    ...['Ready', 'Available', 'Progressing', 'Degraded'].map((type) => conditionColumn(type)),
    conditionColumn('Ready', 'reason'),
    { ...conditionColumn('Ready', 'message'), priority: 1 },
  ],
};

function notItsOwnSource(kind: string): ValidationRule {
  return {
    rule: `!self.spec.sources.exists(s, has(s.kind) && has(s.apiVersion) && s.kind == '${kind}' && s.apiVersion == 'deckhands.dev/v1alpha1' && has(s.names) && self.metadata.name in s.names)`,
    message: 'an aggregate cannot be its own source',
  };
}

/** An aggregate that sees only its own namespace. */
export const StatusAggregate = defineKind({
  ...common,
  kind: 'StatusAggregate',
  scope: 'Namespaced',
  shortNames: ['sagg'],
  description: 'One status for several objects in this namespace.',
  spec: z.object({ ...commonSpec, sources: listOfSources(localSource) }),
  rules: [notItsOwnSource('StatusAggregate')],
});

/** An aggregate that sees the whole cluster, and may publish a ClusterOperator. */
export const ClusterStatusAggregate = defineKind({
  ...common,
  kind: 'ClusterStatusAggregate',
  scope: 'Cluster',
  shortNames: ['csagg'],
  description: 'One status for several objects anywhere in the cluster.',
  spec: z.object({
    ...commonSpec,
    sources: listOfSources(clusterSource),
    clusterOperator: z
      .object({
        name: z
          .string()
          .max(253)
          .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/)
          .describe('Its name. One that somebody else made is never taken over.'),
        publishUpgradeable: z
          .boolean()
          .default(false)
          .describe("Also publishes Upgradeable. False blocks the cluster's minor upgrades."),
        tolerateUnknown: delay
          .default(TOLERATE_UNKNOWN)
          .describe('How long it keeps a condition that has turned Unknown here.'),
      })
      .optional()
      .describe('Publishes the status as an OpenShift ClusterOperator.'),
  }),
  rules: [notItsOwnSource('ClusterStatusAggregate')],
});

/** Either kind of aggregate. The namespaced one only lacks some optional fields. */
export type Aggregate = Omit<ClusterAggregate, 'spec'> & {
  spec: Omit<ClusterAggregate['spec'], 'sources'> & { sources: SourceSpec[] };
};

type ClusterAggregate = ObjectOf<typeof ClusterStatusAggregate>;

/** Whether an object is an aggregate of either kind. */
export function isAggregate({ apiVersion, kind }: Omit<Reference, 'metadata'>): boolean {
  const kinds = [StatusAggregate.kind, ClusterStatusAggregate.kind];
  return apiVersion.startsWith(`${common.group}/`) && kinds.includes(kind);
}

/** An aggregate whose spec may not fit the schema. */
export type WithoutSpec = Omit<Aggregate, 'spec'>;

/** An aggregate's `spec.clusterOperator`. */
export type Publication = NonNullable<Aggregate['spec']['clusterOperator']>;

/** An entry of an aggregate's `status.sources`. */
export type SourceStatus = z.output<typeof sourceStatus>;

/** As much of a ClusterOperator's status as we write. */
export interface ClusterOperatorStatus {
  conditions?: Condition[];
  versions?: { name: string; version: string }[];
  relatedObjects?: RelatedObject[];
}

/** What `oc get clusteroperators` lists. */
export const ClusterOperator = externalKind<{ spec: object; status?: ClusterOperatorStatus }>({
  group: 'config.openshift.io',
  version: 'v1',
  kind: 'ClusterOperator',
  scope: 'Cluster',
});
