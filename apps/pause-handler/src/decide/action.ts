// The one write that brings a target in line with a policy: its switch and its record together.
import {
  entry,
  isTerminating,
  listAt,
  setValueAt,
  textAt,
  valueAt,
  type KubeObject,
} from '@deckhands/kit';
import { isList, isRecord, jsonEqual } from '@deckhands/kit/internal';
import { capzOwnerOf, SAVED_PATH } from '../api/capz.ts';
import type { ReadObject } from '../api/object.ts';
import {
  HELD_LABEL,
  RECORD_ANNOTATION,
  RECORD_VERSION,
  recordOf,
  type Holder,
  type PauseRecord,
} from '../api/record.ts';
import { annotationPath, type Switch } from '../api/switches.ts';
import type { Holds } from './holds.ts';

type Change = readonly [path: readonly string[], value: unknown];

/** A write to a target. */
export interface Action {
  readonly type:
    | 'pause'
    | 'pause again'
    | 'record again'
    | 'label again'
    | 'restore'
    | 'update the record';
  readonly changes: readonly Change[];
}

/** Whether an object is paused, by anyone. */
export function isOn(object: ReadObject, { path, value, mode }: Switch): boolean {
  if (mode === 'entry') return listAt(object, path).includes(value);
  return mode === 'present' ? valueAt(object, path) !== undefined : valueAt(object, path) === value;
}

/**
 * A target's record, if it may be acted on. One for another switch is refused, or an annotation
 * would be enough to make the operator write any field.
 */
export function usableRecord(
  object: ReadObject,
  how: Switch | undefined,
): PauseRecord | Error | undefined {
  const record = recordOf(object);
  if (!record || record instanceof Error || jsonEqual(record.path, how?.path)) return record;
  return new Error(
    `Its record is for ${record.path.join('.')}, which is not this kind's switch. Put that switch back in --switches`,
  );
}

/** Why setting the switch would overwrite something that a record cannot bring back, if it would. */
export function misfitOf(object: ReadObject, { path, mode }: Switch): string | undefined {
  const isScalar = (value: unknown): boolean => typeof value !== 'object';
  const at = (length: number): unknown => valueAt(object, path.slice(0, length)) ?? undefined;
  for (let length = 1; length < path.length; length++) {
    if (!isRecord(at(length) ?? {})) return `${path.slice(0, length).join('.')} is not an object`;
  }
  const value = at(path.length);
  if (mode !== 'entry')
    return isScalar(value) ? undefined : `${path.join('.')} is not a plain value`;
  const fits = value === undefined || (isList(value) && value.every(isScalar));
  return fits ? undefined : `${path.join('.')} is not a list of plain values`;
}

export function nextAction(
  object: ReadObject,
  how: Switch,
  { wanted, ended, enforces }: Pick<Holds, 'wanted' | 'ended'> & { readonly enforces: boolean },
): Action | undefined {
  const record = usableRecord(object, how);
  if (record instanceof Error) return undefined;
  const present = record?.holders ?? [];
  const kept = without(present, ended);
  const endsAny = kept.length < present.length;
  // No hold starts on a terminating object, but one may pass from cause to cause.
  const mayAdd = !isTerminating(object) || endsAny;
  const added = mayAdd ? without(wanted, present) : [];
  const holders = [...kept, ...added];

  const action = (type: Action['type'], all: readonly Change[]): Action | undefined => {
    const changes = all.filter(([path, value]) => !jsonEqual(valueAt(object, path), value));
    return changes.length > 0 ? { type, changes } : undefined;
  };
  if (holders.length === 0) {
    return record && action('restore', [...restore(object, how, record), ...store(undefined)]);
  }
  if (!record) {
    if (misfitOf(object, how)) return undefined;
    return action(
      hasLostRecord(object, how) ? 'record again' : 'pause',
      pause(object, how, holders),
    );
  }

  const hasNewHolders = endsAny || added.length > 0;
  const changes = hasNewHolders ? store({ ...record, holders }) : [MARK];
  if (wanted.length === 0 || isOn(object, how)) {
    return action(hasNewHolders ? 'update the record' : 'label again', changes);
  }

  const isShared = record.protocol === 'capz';
  // A new holder is a new pause. So is one that CAPZ has ended since the record was written.
  const isNewPause = added.length > 0 || (isShared && valueAt(object, SAVED_PATH) === undefined);
  // If the switch has been given another value, what we wrote before would pass for an edit.
  const canPause = record.written === how.value && !isTerminating(object) && !misfitOf(object, how);
  if ((isNewPause || enforces) && canPause) {
    return action(isNewPause ? 'pause' : 'pause again', pause(object, how, holders, record));
  }
  // CAPZ copies what is saved over any edit, so the edit is kept by saving it.
  if (isShared && textAt(object, SAVED_PATH) !== (textAt(object, how.path) ?? '')) {
    return action('update the record', [...changes, save(object, how)]);
  }
  return action(hasNewHolders ? 'update the record' : 'label again', changes);
}

/** Whether a target with no record is still marked and paused, and CAPZ has no copy of its value. */
function hasLostRecord(object: ReadObject, how: Switch): boolean {
  const isMarked = entry(object.metadata.labels, HELD_LABEL) !== undefined;
  return isMarked && isOn(object, how) && valueAt(object, SAVED_PATH) === undefined;
}

export function applyAction(action: Action | undefined, draft: KubeObject): void {
  for (const [path, value] of action?.changes ?? []) setValueAt(draft, path, value);
}

const MARK: Change = [['metadata', 'labels', HELD_LABEL], 'true'];

function without(holders: readonly Holder[], others: readonly Holder[]): Holder[] {
  const keyOf = ({ policy, cause }: Holder): string => `${cause} ${policy}`;
  const keys = new Set(others.map(keyOf));
  return holders.filter((each) => !keys.has(keyOf(each)));
}

function store(record: PauseRecord | undefined): Change[] {
  return [
    [annotationPath(RECORD_ANNOTATION), record && JSON.stringify(record)],
    record ? MARK : [MARK[0], undefined],
  ];
}

function save(object: ReadObject, { path }: Switch): Change {
  return [SAVED_PATH, textAt(object, path) ?? ''];
}

function pause(
  object: ReadObject,
  how: Switch,
  holders: Holder[],
  earlier?: PauseRecord,
): Change[] {
  const { path, value, mode } = how;
  const previous = valueAt(object, path) ?? undefined;
  const base = { ...earlier, version: RECORD_VERSION, path, written: value } as const;

  if (earlier ? earlier.protocol === 'capz' : capzOwnerOf(object, how)?.isClassic) {
    const saved = textAt(object, SAVED_PATH);
    const shared = { ...base, protocol: 'capz', holders } as const;
    // CAPZ came first, so what it saved is the earlier value.
    if (saved !== undefined && isOn(object, how)) {
      return store({ ...shared, previous: saved || undefined });
    }
    // CAPZ's resume turns absent into empty, which is nobody's edit.
    const exact =
      earlier && previous === '' && earlier.previous === undefined ? undefined : previous;
    return [[path, value], save(object, how), ...store({ ...shared, previous: exact })];
  }

  const missing = path.findIndex((_, at) => !isRecord(valueAt(object, path.slice(0, at + 1))));
  const makesParent = path[0] === 'spec' && missing >= 0 && missing < path.length - 1;
  const created = makesParent ? missing + 1 : earlier?.created;
  const record = store({ ...base, previous, created, holders });
  if (isOn(object, how)) return record;
  return [[path, mode === 'entry' ? [...listAt(object, path), value] : value], ...record];
}

function restore(object: ReadObject, { path, mode }: Switch, record: PauseRecord): Change[] {
  const { written, previous } = record;
  const current = valueAt(object, path);

  if (record.protocol === 'capz') {
    const saved = textAt(object, SAVED_PATH);
    const value = saved !== undefined && current === written ? saved : current;
    // CAPZ cannot tell absent from empty, and the record can.
    const exact = value === '' && previous === undefined ? undefined : value;
    return [
      [path, exact],
      [SAVED_PATH, undefined],
    ];
  }

  if (mode !== 'entry') return current === written ? [putBack(object, record, previous)] : [];
  if (!isList(current) || !current.includes(written) || listAt(previous, []).includes(written))
    return [];
  const others = current.filter((each) => each !== written);
  return [putBack(object, record, others.length > 0 || isList(previous) ? others : previous)];
}

/** Sets the switch. Removing it also removes the parents that were made for it and hold no more. */
function putBack(object: ReadObject, { path, created }: PauseRecord, value: unknown): Change {
  let length = path.length;
  while (value === undefined && created !== undefined && length > created) {
    if (Object.keys(valueAt(object, path.slice(0, length - 1)) ?? {}).length > 1) break;
    length--;
  }
  return [path.slice(0, length), value];
}

/** Whether an action starts a pause, or makes good what someone has undone of it. */
export function asserts({ type }: Action): boolean {
  return type !== 'restore' && type !== 'update the record';
}
