// NodeHealthCheck, field for field as Node HealthCheck (NHC) serves it.
import {
  conditionColumn,
  conditions,
  defineKind,
  duration,
  keyedBy,
  kindFields,
  labelSelector,
  objectName,
  signedDuration,
  withRules,
  type ObjectOf,
} from '@deckhands/kit';
import * as z from 'zod';

/** What breaking each of a spec's rules is called, by the CRD and by the controller alike. */
export const BROKEN_RULE = {
  threshold: 'set exactly one of minHealthy and maxUnhealthy',
  templates: 'set exactly one of remediationTemplate and escalatingRemediations',
  deletion:
    'maxUnhealthy cannot limit a MachineDeletionRemediationTemplate, because deleted nodes stop counting; use minHealthy',
  order: 'each step needs its own order',
  repeat: 'each step needs its own template',
  timeout: 'a timeout must be at least 60s',
} as const;

/** The template kind whose remediations delete the node. */
export const MACHINE_DELETION_TEMPLATE = 'MachineDeletionRemediationTemplate';

/** How many steps a check may have. */
export const MAX_STEPS = 16;

const time = z.iso.datetime({ offset: true });
const unused = z.string().max(1024).optional().describe('Accepted, and not used.');

const reference = z
  .object({
    ...kindFields,
    name: objectName.describe('The name of the object.'),
    namespace: z.string().max(63).optional().describe('Its namespace, if its kind has them.'),
    uid: z.string().max(1024).optional().describe('Its uid. Not used to find a template.'),
    resourceVersion: unused,
    fieldPath: unused,
  })
  .meta({ 'x-kubernetes-map-type': 'atomic' });

/** A number of nodes. Unlike the kit's `countOrPercent` it may be quoted, as NHC's CRD allows. */
export const nodeAmount = z.union([
  z.int().min(0),
  z
    .string()
    .max(9)
    .regex(/^((100|[0-9]{1,2})%|[0-9]+)$/, 'must be a number, or a percentage up to 100%'),
]);

const unhealthyCondition = z.object({
  type: z.string().min(1).max(316).describe("The type of one of the node's conditions."),
  status: z.string().min(1).max(32).describe('The status that is unhealthy.'),
  duration: duration.describe('How long the condition must have had that status.'),
});

const step = z.object({
  remediationTemplate: reference.describe("The template for this step's remediation object."),
  order: z.int().describe('Steps run from the lowest order to the highest.'),
  timeout: withRules(duration, {
    rule: "duration(self) >= duration('60s')",
    message: BROKEN_RULE.timeout,
  }).describe('How long this step may take before the next starts. At least 60s.'),
});

const steps = withRules(
  z.array(step).max(MAX_STEPS),
  { rule: 'self.all(a, self.exists_one(b, a.order == b.order))', message: BROKEN_RULE.order },
  {
    rule: 'self.all(a, self.exists_one(b, a.remediationTemplate == b.remediationTemplate))',
    message: BROKEN_RULE.repeat,
  },
);

const nodeSelector = withRules(labelSelector, {
  rule: String.raw`!has(self.matchLabels) || self.matchLabels.all(key, key.matches('^([-a-z0-9.]+/)?[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?$'))`,
  message: 'matchLabels has a key that is not a valid label key',
});

const selectsSome = (spec: string): string =>
  `(size(${spec}.?selector.?matchLabels.orValue({})) + size(${spec}.?selector.?matchExpressions.orValue([])) > 0)`;

/** The schema of a check's spec. */
export const checkSpec = withRules(
  z.object({
    selector: nodeSelector.optional().describe('The nodes to watch. It must not be empty.'),
    unhealthyConditions: keyedBy(z.array(unhealthyCondition).max(64), 'type', 'status')
      .default([
        { type: 'Ready', status: 'False', duration: '300s' },
        { type: 'Ready', status: 'Unknown', duration: '300s' },
      ])
      .describe('A node is unhealthy once any of these has held for its duration.'),
    minHealthy: nodeAmount
      .optional()
      .describe('Remediate only while this many nodes are healthy. A percentage rounds up.'),
    maxUnhealthy: nodeAmount
      .optional()
      .describe('Remediate only while at most this many are not healthy. A percentage rounds up.'),
    remediationTemplate: reference
      .optional()
      .describe('The template from which each remediation object is made.'),
    escalatingRemediations: steps
      .optional()
      .describe('Templates to try in turn, for as long as the node stays unhealthy.'),
    pauseRequests: z
      .array(z.string())
      .max(256)
      .optional()
      .describe('While there is any entry, nothing starts or escalates. Each says who and why.'),
    healthyDelay: signedDuration
      .optional()
      .describe(
        'How long a node must stay healthy before its remediation objects are deleted. If negative, they stay until someone confirms its health.',
      ),
    stormCooldownDuration: duration
      .optional()
      .describe('After too few nodes were healthy, how long to wait once enough are again.'),
  }),
  {
    // A check that was stored with an empty selector must stay editable, or it could not be paused.
    rule: `${selectsSome('self')} || (oldSelf.hasValue() && !${selectsSome('oldSelf.value()')})`,
    optionalOldSelf: true,
    message: 'selector must not be empty',
  },
  { rule: 'has(self.minHealthy) != has(self.maxUnhealthy)', message: BROKEN_RULE.threshold },
  {
    rule: 'has(self.remediationTemplate) != (size(self.?escalatingRemediations.orValue([])) > 0)',
    message: BROKEN_RULE.templates,
  },
  {
    rule: `!has(self.maxUnhealthy) || (self.?remediationTemplate.kind.orValue('') != '${MACHINE_DELETION_TEMPLATE}' && (!has(self.escalatingRemediations) || self.escalatingRemediations.all(s, s.remediationTemplate.kind != '${MACHINE_DELETION_TEMPLATE}')))`,
    message: BROKEN_RULE.deletion,
  },
);

const remediation = z.object({
  resource: reference.describe('The remediation object.'),
  started: time.describe('When it was created.'),
  timedOut: time.optional().describe('When its step ended.'),
  templateName: z.string().optional().describe('The template that it was made from.'),
});

const unhealthyNode = z.object({
  name: z.string().describe("The node's name."),
  reason: z.string().optional().describe('What it is waiting for, if it is.'),
  remediations: z.array(remediation).optional().describe('Its remediations, in order of step.'),
  conditionsHealthyTimestamp: time
    .optional()
    .describe('Since when it has been healthy, while its remediation objects remain.'),
  healthyDelayed: z.boolean().optional().describe('Whether healthyDelay is keeping them.'),
});

// There is no observedGeneration, since NHC's CRD would drop it. Each condition carries its own.
const checkStatus = z
  .object({
    observedNodes: z.int().describe('How many nodes the selector matches.'),
    healthyNodes: z
      .int()
      .describe('How many match no unhealthy condition and have no remediation object.'),
    unhealthyNodes: keyedBy(z.array(unhealthyNode), 'name').describe(
      'Nodes that are unhealthy or have remediation objects, up to 1 MiB, the latter first.',
    ),
    inFlightRemediations: z.record(z.string(), time).describe('Deprecated, and always empty.'),
    phase: z.string().describe('Disabled, Paused, Remediating or Enabled: the first that holds.'),
    reason: z.string().describe('The phase, explained.'),
    lastUpdateTime: time.describe('When anything else in the status last changed.'),
    conditions,
  })
  .partial();

/** Watches the nodes that it selects, and has the unhealthy ones remediated. */
export const NodeHealthCheck = defineKind({
  group: 'remediation.medik8s.io',
  version: 'v1alpha1',
  kind: 'NodeHealthCheck',
  scope: 'Cluster',
  shortNames: ['nhc'],
  description: 'Watches the nodes that it selects, and has the unhealthy ones remediated.',
  spec: checkSpec,
  status: checkStatus,
  columns: [
    { name: 'Phase', jsonPath: '.status.phase' },
    { name: 'Nodes', type: 'integer', jsonPath: '.status.observedNodes' },
    { name: 'Healthy', type: 'integer', jsonPath: '.status.healthyNodes' },
    conditionColumn('Ready'),
    conditionColumn('Ready', 'reason'),
    { name: 'Details', jsonPath: '.status.reason', priority: 1 },
  ],
});

/** A check whose spec has not been validated yet. */
export type Check = Omit<ObjectOf<typeof NodeHealthCheck>, 'spec'> & { spec?: unknown };

/** Names a template. */
export type TemplateReference = z.output<typeof reference>;

/** An entry of `status.unhealthyNodes`. */
export type UnhealthyNode = z.output<typeof unhealthyNode>;
