import {
  STANDARD_CONDITIONS,
  type Condition,
  type ConditionStatus,
  type Dialect,
} from '../api/condition.ts';
import { isList, listAt } from '../api/json.ts';
import { truncate } from '../api/text.ts';
import { timestamp } from '../api/time.ts';
import { asCondition, hasType, withEntry } from './entry.ts';
import { asReason } from './reason.ts';

/** The reason that a condition has when all is well. */
export const AS_EXPECTED = 'AsExpected';

/** A list of conditions, which may be absent. */
export type Conditions = readonly Readonly<Condition>[] | undefined;

/** A condition to set. Its time is worked out from the one it replaces. */
export type ConditionUpdate = Omit<Condition, 'status' | 'lastTransitionTime'> & {
  status: ConditionStatus | boolean;
};

/** How to set a condition. */
export interface SetOptions {
  /** Default: `standard`. */
  readonly dialect?: Dialect;
  /** Default: the present. */
  readonly now?: Date;
}

/**
 * The conditions of any object, by default those in `status.conditions`. An unreadable status is
 * Unknown, and other unreadable fields are left out.
 */
export function conditionsOf(
  object: unknown,
  path: readonly string[] = STANDARD_CONDITIONS.path,
): Readonly<Condition>[] {
  return listAt(object, path)
    .map(asCondition)
    .filter((condition) => condition !== undefined);
}

/** The condition of a type, read as {@link conditionsOf} reads it. Copies that disagree are Unknown. */
export function getCondition(list: Conditions, type: string): Readonly<Condition> | undefined {
  const copies = entriesOf(list).filter((item) => hasType(item, type));
  const first = asCondition(copies[0]);
  if (!first || copies.every(({ status }) => status === copies[0]?.status)) return first;
  // The first copy's own words would explain a status that the result does not have.
  const message = `${type} is listed twice, with different statuses`;
  return { ...first, status: 'Unknown', reason: asReason(`${type}Unknown`), message };
}

/**
 * The list with one condition set, in its old place or at the end. Its time moves only with its
 * status in the standard dialect, and with any change in the severity dialect.
 */
export function setCondition(
  list: Conditions,
  update: ConditionUpdate,
  { dialect = 'standard', now = new Date() }: SetOptions = {},
): Condition[] {
  const previous = getCondition(list, update.type);
  const next = inDialect(update, dialect);
  const unmoved =
    dialect === 'standard' ? previous?.status === next.status : saysTheSame(previous, next);
  next.lastTransitionTime = (unmoved ? previous?.lastTransitionTime : undefined) ?? timestamp(now);
  return withEntry(entriesOf(list), update.type, next);
}

/** The list without the condition of a type. */
export function removeCondition(list: Conditions, type: string): Condition[] {
  return withEntry(entriesOf(list), type, undefined);
}

/** Whether two conditions agree in all but their time. Two absent ones agree. */
export function saysTheSame(a: Condition | undefined, b: Condition | undefined): boolean {
  if (!a || !b) return a === b;
  const fields = ['status', 'reason', 'message', 'severity', 'observedGeneration'] as const;
  // Go writers omit empty fields, so empty and absent are one thing.
  return fields.every((field) => (a[field] || '') === (b[field] || ''));
}

/** Whatever its type says, a list from someone else's object may be anything. */
function entriesOf(list: Conditions): readonly Readonly<Condition>[] {
  return isList(list) ? list : [];
}

/** Within the limits of Kubernetes' metav1.Condition, or of Cluster API's v1beta1 one. */
function inDialect(update: ConditionUpdate, dialect: Dialect): Condition {
  const { type, observedGeneration } = update;
  const status = statusOf(update.status);
  if (dialect === 'standard') {
    if (!update.reason) throw new Error(`The condition ${type} needs a reason`);
    const [reason, message] = [asReason(update.reason), truncate(update.message ?? '', 32_768)];
    const generation = observedGeneration === undefined ? {} : { observedGeneration };
    return { type, status, reason, message, ...generation };
  }
  const reason = truncate(update.reason ?? '', 256);
  const message = truncate(update.message ?? '', 10_240);
  return {
    type,
    status,
    ...(status === 'False' && { severity: update.severity ?? 'Warning' }),
    ...(reason && { reason }),
    ...(message && { message }),
  };
}

function statusOf(status: ConditionStatus | boolean): ConditionStatus {
  if (typeof status === 'string') return status;
  return status ? 'True' : 'False';
}
