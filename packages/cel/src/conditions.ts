import { celFunc, celMap, CelScalar, isCelList, isCelMap, mapType } from '@bufbuild/cel';
import type { CelFunc, CelMap, CelValue } from '@bufbuild/cel';
import { charge } from './budget.ts';

const { BOOL, DYN, STRING } = CelScalar;
const MAP = mapType(DYN, DYN);

const STATUSES = new Set<CelValue>(['True', 'False', 'Unknown']);

/** Helpers over `status.conditions`. An absent status is no error; a malformed one is. */
export const conditionFunctions: CelFunc[] = [
  celFunc('hasCondition', [MAP, STRING], BOOL, (object, type) => find(object, type) !== undefined),

  celFunc('hasCondition', [MAP, STRING, STRING], BOOL, (object, type, status) => {
    if (!STATUSES.has(status)) {
      throw new Error(`a condition's status is "True", "False" or "Unknown", not "${status}"`);
    }
    const found = find(object, type);
    return found !== undefined && statusOf(found) === status;
  }),

  celFunc('condition', [MAP, STRING], MAP, (object, type) => {
    const found = find(object, type);
    charge(10 + 2 * (found?.size ?? 0));
    return celMap(
      new Map([
        ...(found ?? []),
        ['type', type],
        ['status', found ? statusOf(found) : 'Unknown'],
        ['reason', found?.get('reason') ?? ''],
        ['message', found?.get('message') ?? ''],
      ]),
    );
  }),
];

function find(object: CelMap, type: string): CelMap | undefined {
  const status = object.get('status') ?? null;
  if (status === null) return undefined;
  if (!isCelMap(status)) throw new Error('status is not a map');
  const conditions = status.get('conditions') ?? null;
  if (conditions === null) return undefined;
  if (!isCelList(conditions)) throw new Error('status.conditions is not a list');

  charge(conditions.size * (1 + type.length / 256));
  let found: CelMap | undefined;
  for (const condition of conditions) {
    if (!isCelMap(condition)) throw new Error('an item of status.conditions is not a map');
    if (condition.get('type') !== type) continue;
    if (found && statusOf(found) !== statusOf(condition)) {
      throw new Error(`the condition ${type} is listed twice, with different statuses`);
    }
    found ??= condition;
  }
  return found;
}

function statusOf(condition: CelMap): string {
  const status = condition.get('status') ?? 'Unknown';
  if (typeof status !== 'string') throw new Error("a condition's status is not a string");
  return status;
}
