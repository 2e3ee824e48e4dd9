// One entry of an aggregate's `spec.sources`.
import {
  ASPECTS,
  countOrPercent,
  duration,
  kindFields,
  labelSelector,
  namespaceName,
  objectName,
  withRules,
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

const fields = {
  name: namespaceName.describe('Names the source in messages, status and metrics.'),
  ...kindFields,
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

const namesOrSelector = {
  rule: '!(has(self.names) && has(self.selector))',
  message: 'give names or selector, not both',
};

/** A source in the aggregate's own namespace. */
export const localSource = withRules(z.object(fields), namesOrSelector);

/** A source anywhere in the cluster. */
export const clusterSource = withRules(
  z.object({
    ...fields,
    namespaces: z
      .array(namespaceName)
      .min(1)
      .max(100)
      .optional()
      .describe('Where to look, by name. Default: everywhere.'),
    namespaceSelector: labelSelector.optional().describe('Where to look, by label.'),
  }),
  namesOrSelector,
  {
    rule: '!(has(self.namespaces) && has(self.namespaceSelector))',
    message: 'give namespaces or namespaceSelector, not both',
  },
);

/** A source of either kind of aggregate. */
export type SourceSpec = z.output<typeof clusterSource>;
