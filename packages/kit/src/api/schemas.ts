// Pieces of zod schema for the shapes that custom resources share.
import * as z from 'zod';
import type { Condition } from './condition.ts';
import { isList, valueAt } from './json.ts';
import { LABEL_VALUE, QUALIFIED_NAME, type LabelSelector } from './selector.ts';
import { quoted } from './text.ts';
import { UNSIGNED_DURATION } from './time.ts';

/** A CEL rule that the API server checks on every write. */
export interface ValidationRule {
  readonly rule: string;
  readonly message: string;
  readonly messageExpression?: string;
  readonly fieldPath?: string;
  readonly optionalOldSelf?: boolean;
}

/** Adds CEL rules to a schema. The API server enforces them; zod does not. */
export function withRules<S extends z.ZodType>(schema: S, ...rules: ValidationRule[]): S {
  // As a check, unlike plain metadata, the rules survive `extend()`, and `pick()` refuses them.
  return schema.check(z.meta({ [RULES]: [...rulesOf(schema), ...rules] }));
}

const RULES = 'x-kubernetes-validations';

/** The rules of a wrapper such as `optional()` replace those inside it, so must repeat them. */
function rulesOf(schema: z.core.$ZodType): readonly unknown[] {
  const own = z.globalRegistry.get(schema)?.[RULES];
  if (isList(own)) return own;
  const { def } = schema._zod;
  const inner = schema instanceof z.ZodLazy ? schema.unwrap() : valueAt(def, ['innerType']);
  return inner instanceof z.ZodType ? rulesOf(inner) : [];
}

/** Refuses changes to a field that has been set. */
export function immutable<S extends z.ZodType>(schema: S): S {
  return withRules(schema, { rule: 'self == oldSelf', message: 'cannot be changed' });
}

/** Makes a list's items unique by these fields, and lets server-side apply merge it by them. */
export function keyedBy<S extends z.ZodType<object[]>>(
  list: S,
  ...keys: (keyof z.output<S>[number] & string)[]
): S {
  return list.meta({ 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': keys });
}

/** A Go duration of zero or more, such as `90s` or `1h30m`. Read it with `parseDuration`. */
export const duration: z.ZodString = z
  .string()
  .max(32)
  .regex(new RegExp(`^${UNSIGNED_DURATION}$`), 'must be a duration such as 30s, 5m or 1h30m');

/** A Go duration that may be negative. */
export const signedDuration: z.ZodString = z
  .string()
  .max(32)
  .regex(new RegExp(`^[-+]?${UNSIGNED_DURATION}$`), 'must be a duration such as 30s or -1s');

/** A count of zero or more, or a percentage from `0%` to `100%`. Read it with `scaled`. */
export const countOrPercent: z.ZodType<number | string, number | string> = z.union([
  z.int().min(0),
  z
    .string()
    .max(4)
    .regex(/^(100|[0-9]{1,2})%$/, 'must be a number, or a percentage up to 100%'),
]);

/** The number that a count or percentage means among `total`. Percentages round up. */
export function scaled(amount: number | string, total: number): number {
  if (typeof amount === 'number') return amount;
  if (!/^[0-9]+%$/.test(amount)) {
    throw new Error(`${quoted(amount)} is neither a number nor a percentage`);
  }
  return Math.ceil((Number.parseInt(amount, 10) * total) / 100);
}

/** A label, annotation or finalizer name. */
export const qualifiedName: z.ZodString = z.string().max(317).regex(QUALIFIED_NAME);

/** The name of a namespace. */
export const namespaceName: z.ZodString = z
  .string()
  .max(63)
  .regex(/^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/, "must be a namespace's name");

/** The name of an object of any kind. */
export const objectName: z.ZodString = z
  .string()
  .max(253)
  .regex(/^[^/%]+$/, "must be an object's name");

/** The `apiVersion` and `kind` fields of a spec that names a kind. Spread them into an object. */
export const kindFields: { apiVersion: z.ZodString; kind: z.ZodString } = {
  apiVersion: z
    .string()
    .max(317)
    .regex(/^([a-z0-9][-a-z0-9.]*\/)?[a-z][-a-z0-9]*$/, 'must be such as v1 or apps/v1')
    .describe('The group and version, such as apps/v1.'),
  kind: z
    .string()
    .max(63)
    .regex(/^[A-Za-z][-A-Za-z0-9]*$/, 'must be a kind such as Deployment')
    .describe('The kind, such as Deployment.'),
};

const labelValue = z.string().max(63).regex(LABEL_VALUE);

const labelRequirement = withRules(
  z.object({
    key: qualifiedName.describe('The label to test.'),
    operator: z.enum(['In', 'NotIn', 'Exists', 'DoesNotExist']).describe('How to test it.'),
    values: z.array(labelValue).max(1000).optional().describe('The values for In and NotIn.'),
  }),
  {
    rule: "(self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)",
    message: 'In and NotIn need values; Exists and DoesNotExist take none',
  },
);

/** A label selector. */
export const labelSelector: z.ZodType<LabelSelector, LabelSelector> = z
  .object({
    matchLabels: z.record(z.string(), labelValue).optional().describe('Labels that must match.'),
    matchExpressions: z
      .array(labelRequirement)
      .max(64)
      .optional()
      .describe('Tests that must pass.'),
  })
  .meta({ 'x-kubernetes-map-type': 'atomic' });

const condition = z.object({
  type: z.string().max(316).describe('What the condition is about.'),
  status: z.enum(['True', 'False', 'Unknown']).describe('Whether it holds.'),
  reason: z.string().min(1).max(1024).describe('Why, in one CamelCase word.'),
  message: z.string().max(32_768).describe('Why, for people.'),
  lastTransitionTime: z.iso.datetime({ offset: true }).describe('When the status last changed.'),
  observedGeneration: z.int().min(0).optional().describe('The generation that it describes.'),
});

/** Standard conditions, for `status.conditions`. */
export const conditions: z.ZodOptional<z.ZodType<Condition[]>> = keyedBy(z.array(condition), 'type')
  .optional()
  .describe('The latest observations of this object.');

/**
 * For `status.observedGeneration`, which a controller then keeps up to date. It starts at -1, so
 * that Flux and kstatus wait for the first reconcile.
 */
export const observedGeneration: z.ZodDefault<z.ZodInt> = z
  .int()
  .default(-1)
  .describe('The generation that this status describes.');
