// The one write that brings a target in line with a policy: its switch and its record together.
import {
  isTerminating,
  listAt,
  setValueAt,
  textAt,
  valueAt,
  type KubeObject,
} from '@deckhands/kit';
import { isList, isRecord, jsonEqual } from '@deckhands/kit/internal';
import { standIn } from '../api/backups.ts';
import { capzOwnerOf, SAVED_PATH } from '../api/capz.ts';
import { earlierRequest, readyOf, REQUEST_PATH, requestFor } from '../api/flux.ts';
import { objectId, type ReadObject } from '../api/object.ts';
import {
  findRecord,
  hasHeldLabel,
  HELD_LABEL,
  RECORD_VERSION,
  recordKeyFor,
  recordOf,
  type Holder,
  type PauseRecord,
} from '../api/record.ts';
import {
  annotationPath,
  isOn,
  KUSTOMIZATION,
  switchOfRecord,
  type Switch,
} from '../api/switches.ts';
import type { Holds } from './holds.ts';

type Change = readonly [path: readonly string[], value: unknown];

/** A write to a target. */
export interface Action {
  readonly type:
    | 'pause'
    | 'pause again'
    | 'record again'
    | 'label again'
    | 'ask again'
    | 'restore'
    | 'update the record';
  readonly changes: readonly Change[];
  /** The record that it leaves, if any. */
  readonly record: PauseRecord | undefined;
}

/** What a policy wants of a target. */
export interface Wish extends Pick<Holds, 'wanted' | 'ended'> {
  /** Whether to pause it again if someone has resumed it. */
  readonly enforces: boolean;
  readonly backup?: PauseRecord | undefined;
  /** Whether an acknowledgement that is left from an earlier pause may be withdrawn. */
  readonly mayWithdraw?: boolean;
}

/** Changes to a target's switch, and the record that goes with them. */
type Step = readonly [changes: readonly Change[], record: PauseRecord | undefined];

/**
 * A target's record, if it may be acted on. One for another switch is refused, or an annotation
 * would be enough to make the operator write any field.
 */
export function usableRecord(
  object: ReadObject,
  how: Switch | undefined,
): PauseRecord | Error | undefined {
  const record = recordOf(object);
  if (!record || record instanceof Error || switchOfRecord(how, record)) return record;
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

export function nextAction(object: ReadObject, current: Switch, wish: Wish): Action | undefined {
  const { wanted, ended, enforces } = wish;
  const stored = usableRecord(object, current);
  if (stored instanceof Error) return undefined;
  const record = stored ?? standIn(object, current, wish.backup);
  const how = (record && switchOfRecord(current, record)) ?? current;
  const { holders, hasNew, hasChanged } = holdersAfter(
    object,
    record?.holders ?? [],
    wanted,
    ended,
  );

  const action = (type: Action['type'], [ofSwitch, next]: Step): Action | undefined => {
    const all = [...ofSwitch, ...store(object, next)];
    const changes = all.filter(([path, value]) => !jsonEqual(valueAt(object, path), value));
    // A backup of a hold that changed nothing has to be let go of all the same.
    return changes.length > 0 || !next ? { type, changes, record: next } : undefined;
  };
  const pausing = (by: Switch, earlier?: PauseRecord): Step => {
    const [changes, next] = pause(object, by, holders, earlier);
    return [wish.mayWithdraw ? [...withdraw(object, by), ...changes] : changes, next];
  };
  if (holders.length === 0) {
    const request: Change[] = how === KUSTOMIZATION ? [[REQUEST_PATH, earlierRequest(object)]] : [];
    return record && action('restore', [[...restore(object, how, record), ...request], undefined]);
  }
  if (!record) {
    if (misfitOf(object, how)) return undefined;
    return action(hasLostRecord(object, how) ? 'record again' : 'pause', pausing(how));
  }

  const updated = { ...record, ...named(object), holders };
  const isWanted = wanted.length > 0;
  const mayPause = isWanted && !isTerminating(object) && !misfitOf(object, current);
  if (how !== current && isOn(object, how) && mayPause) {
    const [changes, next] = pausing(current);
    return action('pause', [[...restore(object, how, record), ...changes], next]);
  }
  if (!stored && !hasChanged) return isWanted ? action('record again', [[], updated]) : undefined;

  const isOutdated = hasChanged || (isWanted && !jsonEqual(updated, record));
  const upkeep = (): Action | undefined =>
    isOutdated ? action('update the record', [[], updated]) : labelAgain(object, record);
  if (!isWanted) return upkeep();
  if (isOn(object, how)) {
    const mayBeCutOff =
      how === KUSTOMIZATION && readyOf(object) === 'Unknown' && how.awaited?.(object);
    return (
      upkeep() ??
      (mayBeCutOff
        ? action('ask again', [[[REQUEST_PATH, requestFor(object)]], updated])
        : undefined)
    );
  }

  const isShared = record.protocol === 'capz';
  // A new holder is a new pause. So is one that CAPZ has ended since the record was written.
  const isNewPause = hasNew || (isShared && valueAt(object, SAVED_PATH) === undefined);
  // If the switch has been given another value, what we wrote before would pass for an edit.
  if ((isNewPause || enforces) && mayPause && record.written === how.value) {
    return action(isNewPause ? 'pause' : 'pause again', pausing(how, record));
  }
  // CAPZ copies what is saved over any edit, so the edit is kept by saving it.
  if (isShared && textAt(object, SAVED_PATH) !== (textAt(object, how.path) ?? '')) {
    return action('update the record', [[save(object, how)], updated]);
  }
  return upkeep();
}

function holdersAfter(
  object: ReadObject,
  present: readonly Holder[],
  wanted: readonly Holder[],
  ended: readonly Holder[],
): { holders: Holder[]; hasNew: boolean; hasChanged: boolean } {
  const keyOf = ({ policy, cause }: Holder): string => `${cause} ${policy}`;
  const holders = new Map(present.map((each) => [keyOf(each), each]));
  const endsAny = ended.filter((each) => holders.delete(keyOf(each))).length > 0;
  // No hold starts on a terminating object, but one may pass from cause to cause.
  const mayAdd = !isTerminating(object) || endsAny;
  let hasNew = false;
  for (const holder of wanted) {
    const { reason: _, until, ...earlier } = holders.get(keyOf(holder)) ?? {};
    // One window may close, and the next open, while the operator is down.
    const isNew = !holders.has(keyOf(holder)) || (until !== undefined && until <= holder.since);
    if (isNew && !mayAdd) continue;
    holders.set(keyOf(holder), { ...earlier, ...holder });
    hasNew ||= isNew;
  }
  return { holders: [...holders.values()], hasNew, hasChanged: hasNew || endsAny };
}

/** Whether a target with no record is still marked and paused, and CAPZ has no copy of its value. */
function hasLostRecord(object: ReadObject, how: Switch): boolean {
  return hasHeldLabel(object) && isOn(object, how) && valueAt(object, SAVED_PATH) === undefined;
}

function labelAgain(object: ReadObject, record: PauseRecord): Action | undefined {
  const isMarked = valueAt(object, LABEL) === 'true';
  return isMarked ? undefined : { type: 'label again', changes: [[LABEL, 'true']], record };
}

export function applyAction(action: Action | undefined, draft: KubeObject): void {
  for (const [path, value] of action?.changes ?? []) setValueAt(draft, path, value);
}

const LABEL = ['metadata', 'labels', HELD_LABEL];

function named(object: ReadObject): Pick<PauseRecord, 'version' | 'object'> {
  return { version: RECORD_VERSION, object: objectId(object) };
}

/** A copy of another object's record stays, since whoever made it would only make it again. */
function store(object: ReadObject, record: PauseRecord | undefined): Change[] {
  const [from, to] = [findRecord(object)?.key, recordKeyFor(object)];
  return [
    ...(from && from !== to ? [[annotationPath(from), undefined] as const] : []),
    [annotationPath(to), record && JSON.stringify(record)],
    [LABEL, record && 'true'],
  ];
}

/** Takes back an acknowledgement that came before the switch, so that the next is of this pause. */
function withdraw(object: ReadObject, how: Switch): Change[] {
  if (!how.undated || isOn(object, how) || how.awaited?.(object)) return [];
  const path = ['status', 'conditions'];
  const unknown = {
    status: 'Unknown',
    reason: 'PauseRequested',
    message: 'A new pause is about to begin',
  };
  const conditions = listAt(object, path).map((each) =>
    isRecord(each) && each.type === how.undated ? { ...each, ...unknown } : each,
  );
  return [[path, conditions]];
}

function save(object: ReadObject, { path }: Switch): Change {
  return [SAVED_PATH, textAt(object, path) ?? ''];
}

function pause(object: ReadObject, how: Switch, holders: Holder[], earlier?: PauseRecord): Step {
  const { path, value, mode } = how;
  const previous = valueAt(object, path) ?? undefined;
  const base = { ...earlier, ...named(object), path, written: value };

  if (earlier ? earlier.protocol === 'capz' : capzOwnerOf(object, how)?.isClassic) {
    const saved = textAt(object, SAVED_PATH);
    const shared = { ...base, protocol: 'capz', holders } as const;
    // CAPZ came first, so what it saved is the earlier value.
    if (saved !== undefined && isOn(object, how)) {
      return [[], { ...shared, previous: saved || undefined }];
    }
    // CAPZ's resume turns absent into empty, which is nobody's edit.
    const exact =
      earlier && previous === '' && earlier.previous === undefined ? undefined : previous;
    return [[[path, value], save(object, how)], { ...shared, previous: exact }];
  }

  const missing = path.findIndex((_, at) => !isRecord(valueAt(object, path.slice(0, at + 1))));
  const makesParent = path[0] === 'spec' && missing >= 0 && missing < path.length - 1;
  const created = makesParent ? missing + 1 : earlier?.created;
  const record = { ...base, previous, created, holders };
  if (isOn(object, how)) return [[], record];
  return [[[path, mode === 'entry' ? [...listAt(object, path), value] : value]], record];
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
