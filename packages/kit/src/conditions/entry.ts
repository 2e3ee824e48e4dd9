// Entries of a list of conditions, which anyone may have written in any shape.
import type { Condition } from '../api/condition.ts';
import { isRecord, trusted } from '../api/json.ts';

const isText = (value: unknown): boolean => typeof value === 'string';

const OPTIONAL_FIELDS = Object.entries<(value: unknown) => boolean>({
  reason: isText,
  message: isText,
  // A client-node model has a Date here.
  lastTransitionTime: (value) => isText(value) || value instanceof Date,
  observedGeneration: (value) => typeof value === 'number',
  severity: (value) => value === 'Error' || value === 'Warning' || value === 'Info',
});

/**
 * An entry as a condition, if it has a type. A status that cannot be read is Unknown, because to
 * leave the entry out would say that nothing was reported. Other unreadable fields are left out.
 */
export function asCondition(item: unknown): Readonly<Condition> | undefined {
  if (!isRecord(item) || typeof item.type !== 'string') return undefined;
  const isKnown = item.status === 'True' || item.status === 'False' || item.status === 'Unknown';
  let condition = isKnown ? item : { ...item, status: 'Unknown' };
  for (const [field, fits] of OPTIONAL_FIELDS) {
    if (item[field] === undefined || fits(item[field])) continue;
    condition = { ...condition };
    delete condition[field];
  }
  return trusted(condition);
}

/** Whether an entry of a list is the condition of a type. */
export function hasType(item: unknown, type: string): boolean {
  return isRecord(item) && item.type === type;
}

/** A list with one entry of a type, or none, in the place of all that it had. A new one goes last. */
export function withEntry<T>(list: readonly T[], type: string, wanted: T | undefined): T[] {
  const index = list.findIndex((item) => hasType(item, type));
  const others = list.filter((item) => !hasType(item, type));
  return wanted ? others.toSpliced(index < 0 ? others.length : index, 0, wanted) : others;
}
