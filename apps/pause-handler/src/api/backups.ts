// A policy's own copy of its targets' records, for a target that loses its record.
import { ensure, keyText, kindText } from '@deckhands/kit/internal';
import { isTerminating, kindOf, timestamp, type Frozen } from '@deckhands/kit';
import { objectId, type ReadObject } from './object.ts';
import { policyId, type Policy } from './policy.ts';
import { parseRecord, RECORD_VERSION, recordOf, type PauseRecord } from './record.ts';
import { isOn, isSetByUs, pausesWith, switchOfRecord, type Switch } from './switches.ts';

/** A policy of either kind. Its spec may be invalid, so is left out. */
export type ReadPolicy = Frozen<Omit<Policy, 'spec'>>;

type Entry = NonNullable<NonNullable<Policy['status']>['backups']>[number];

/** A third of what etcd stores in one object. */
const MAX_BYTES = 512 * 1024;

/** The records that a policy has backed up, by {@link objectId}. Each shows only its own holds. */
export function backupsIn(policy: ReadPolicy): Map<string, PauseRecord> {
  const { status, metadata } = policy;
  const since = timestamp(Date.parse(status?.pausedSince ?? metadata.creationTimestamp ?? '') || 0);
  const backups = new Map<string, PauseRecord>();
  for (const { kind, causes, change, objects } of status?.backups ?? []) {
    const holders = causes.map((cause) => ({ policy: policyId(policy), cause, since }));
    const record = parseRecord(change, { version: RECORD_VERSION, object: '', holders });
    if (record instanceof Error) continue;
    for (const key of objects) {
      const isInReach = !metadata.namespace || key.startsWith(`${metadata.namespace}/`);
      if (isInReach) backups.set(`${kind}/${key}`, record);
    }
  }
  return backups;
}

/** The backups of many policies as one. A deleted policy's holds count only for itself. */
export function pooledBackups(
  policies: readonly ReadPolicy[],
  self?: string,
): Map<string, PauseRecord> {
  const pooled = new Map<string, PauseRecord>();
  for (const policy of policies) {
    const counts = !isTerminating(policy) || policyId(policy) === self;
    for (const [id, record] of backupsIn(policy)) {
      const { holders = [] } = pooled.get(id) ?? {};
      pooled.set(id, { ...record, holders: counts ? [...holders, ...record.holders] : holders });
    }
  }
  return pooled;
}

/** Targets and their records as `status.backups` holds them, and how many did not fit. */
export function packBackups(
  policy: string,
  records: Iterable<readonly [ReadObject, PauseRecord]>,
): { entries: Entry[]; leftOut: number } {
  const entries = new Map<string, Entry>();
  let [bytes, leftOut] = [0, 0];
  for (const [object, { path, written, previous, created, protocol, holders }] of records) {
    const kind = kindText(kindOf(object));
    const causes = holders.flatMap((each) => (each.policy === policy ? each.cause : []));
    const change = JSON.stringify({ path, written, previous, created, protocol });
    const [group, key] = [JSON.stringify({ kind, causes, change }), keyText(object.metadata)];
    bytes += key.length + 3 + (entries.has(group) ? 0 : Buffer.byteLength(group) + 14);
    if (bytes > MAX_BYTES) leftOut++;
    else ensure(entries, group, () => ({ kind, causes, change, objects: [] })).objects.push(key);
  }
  for (const { objects } of entries.values()) objects.sort();
  return {
    entries: [...entries.keys()].toSorted().flatMap((key) => entries.get(key) ?? []),
    leftOut,
  };
}

/**
 * The backup, if it stands in for an object's missing record. A backup may be of a write that never
 * landed, or of a hold that has ended, so the server must bear out that this pause is ours.
 */
export function standIn(
  object: ReadObject,
  kindSwitch: Switch | undefined,
  backup: PauseRecord | undefined,
): PauseRecord | undefined {
  const how = backup && !recordOf(object) ? switchOfRecord(kindSwitch, backup) : undefined;
  if (!backup || !how || !isOn(object, how)) return undefined;
  const changedNothing = pausesWith(how, backup.previous);
  return changedNothing || isSetByUs(object, how)
    ? { ...backup, object: objectId(object) }
    : undefined;
}
