// The history of one incident. It has no status subresource, so one request writes all of it.
import { defineKind } from '@deckhands/kit';
import * as z from 'zod';

/** How many steps a record keeps, and how many waits. The earliest give way. */
export const MAX_ENTRIES = 32;

const time = z.iso.datetime({ offset: true });
const span = {
  startedAt: time.describe('When it began.'),
  endedAt: time.optional().describe('When it was seen to have ended.'),
};

const step = z.object({
  template: z.string().describe('The name of its template.'),
  object: z.string().describe('The kind and name of its remediation object.'),
  ...span,
  result: z
    .enum(['Running', 'Succeeded', 'Failed', 'TimedOut', 'Withdrawn'])
    .describe('Withdrawn means that the object was deleted before it had a result.'),
  message: z.string().optional().describe('What its remediator said of the result.'),
});

const wait = z.object({
  reason: z.string().describe('What the node waited for, in a word.'),
  message: z.string().describe('The same, explained.'),
  ...span,
});

const incident = z.object({
  node: z.string().describe('The name of the node.'),
  nodeUid: z.string().optional().describe('Its uid.'),
  check: z.string().describe('The NodeHealthCheck that found it unhealthy.'),
  cause: z.string().describe('The condition that it was found to have, such as Ready=False.'),
  ...span,
  steps: z.array(step).max(MAX_ENTRIES).describe('What was tried, in order.'),
  waits: z.array(wait).max(MAX_ENTRIES).describe('What held the node back, in order.'),
  outcome: z
    .enum(['Ongoing', 'Recovered', 'NodeDeleted', 'Deselected', 'CheckDeleted', 'Unknown'])
    .describe('Unknown means that it ended while the operator was not following it.'),
});

/** One spell of ill health of one node, as one check saw it. */
export type Incident = z.output<typeof incident>;

/** What happened to one unhealthy node. Nothing reads it to decide anything. */
export const RemediationRecord = defineKind({
  group: 'deckhands.dev',
  version: 'v1alpha1',
  kind: 'RemediationRecord',
  scope: 'Cluster',
  categories: ['deckhands'],
  description:
    'What happened to one unhealthy node. The operator writes it, and no decision rests on it.',
  spec: incident
    .extend({
      summary: z
        .object({
          steps: z.string().optional().describe('Each template and its result.'),
          waits: z.string().optional().describe('Each reason and how long it held.'),
        })
        .describe('The lists as text, for the columns of kubectl get.'),
    })
    .describe('The incident.'),
  columns: [
    { name: 'Node', jsonPath: '.spec.node' },
    { name: 'Cause', jsonPath: '.spec.cause' },
    { name: 'Steps', jsonPath: '.spec.summary.steps' },
    { name: 'Waits', jsonPath: '.spec.summary.waits' },
    { name: 'Outcome', jsonPath: '.spec.outcome' },
    { name: 'Check', jsonPath: '.spec.check', priority: 1 },
    { name: 'Started', jsonPath: '.spec.startedAt', priority: 1 },
    { name: 'Ended', jsonPath: '.spec.endedAt', priority: 1 },
  ],
});
