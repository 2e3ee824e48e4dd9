// A decision, as a check's status fields.
import { listed, timestamp, truncate } from '@deckhands/kit';
import { compareText, jsonEqual } from '@deckhands/kit/internal';
import type { Check, UnhealthyNode } from '../api/check.ts';
import type { Problem } from '../api/reasons.ts';
import type { Decision } from '../decide/decision.ts';
import { isStandingDown } from './conditions.ts';

type Status = Check['status'];
type Entries = UnhealthyNode[] | undefined;

const MAX_LIST_BYTES = 1024 * 1024;
/** etcd takes 1.5 MiB for the whole object. This leaves room for the rest of the status. */
const MAX_CHECK_BYTES = 1.375 * 1024 * 1024;
const MAX_REASON_BYTES = 2048;

/** The phase and reason of a check that is disabled. */
export function disabledStatus({ reason, message }: Problem): Status {
  return { phase: 'Disabled', reason: truncate(`${reason}: ${message}`, MAX_REASON_BYTES) };
}

/** The counts, the list, the phase and its reason, for a check that takes `usedBytes` without them. */
export function statusOf(
  { observed, healthy, minimum, hold, futility, byNode }: Decision,
  usedBytes = 0,
): Status {
  const { nodes, policy, disabled } = observed;
  const entries = byNode.flatMap(({ entry }) => entry ?? []);
  const shown = capped(entries, Math.min(MAX_LIST_BYTES, MAX_CHECK_BYTES - usedBytes));
  const running = entries.filter(isRemediating).map(({ name }) => name);
  const phase = running.length > 0 ? 'Remediating' : 'Enabled';
  const reason = [
    policy.isObserveOnly && 'The check only observes',
    futility?.message,
    hold && `Nothing may start, because ${hold.why}`,
    running.length > 0 ? `Remediating ${listed(running)}` : 'No remediation is running',
    `${healthy} of ${nodes.length} nodes are healthy, and ${minimum} must be`,
    shown.length < entries.length && `unhealthyNodes lists ${shown.length} of ${entries.length}`,
  ];
  return {
    observedNodes: nodes.length,
    healthyNodes: healthy,
    unhealthyNodes: shown.length > 0 ? shown : undefined,
    inFlightRemediations: undefined,
    phase: policy.pauseRequests.length > 0 ? 'Paused' : phase,
    reason: truncate(reason.filter(Boolean).join('. '), MAX_REASON_BYTES),
    ...(disabled && disabledStatus(disabled)),
  };
}

/** Moves `lastUpdateTime` if a run has changed anything else in the status. */
export function stampUpdate(check: Check, before: Status, now: Date): void {
  if (isStandingDown(check) || jsonEqual(before, check.status)) return;
  check.status = { ...check.status, lastUpdateTime: timestamp(now) };
}

/**
 * Gives the list to store. NHC's CRD drops each node's `reason`, so a list that has come back
 * without them is left alone until it changes, or every run would write it again.
 */
export function newListWriter(): (wanted: Entries, stored: Entries) => Entries {
  let offered: Entries;
  return (wanted, stored) => {
    if (!wanted?.some(({ reason }) => reason)) return (offered = wanted);
    const bare = wanted.map((entry) => ({ ...entry, reason: undefined }));
    const wereDropped = jsonEqual(wanted, offered) && jsonEqual(bare, stored);
    offered = wanted;
    return wereDropped ? stored : wanted;
  };
}

function capped(entries: readonly UnhealthyNode[], maxBytes: number): UnhealthyNode[] {
  const sorted = entries.toSorted(
    (a, b) => Number(isRemediating(b)) - Number(isRemediating(a)) || compareText(a.name, b.name),
  );
  let bytes = 1;
  return sorted.filter(
    (entry) => (bytes += Buffer.byteLength(JSON.stringify(entry)) + 1) <= maxBytes,
  );
}

function isRemediating({ remediations }: UnhealthyNode): boolean {
  return remediations !== undefined;
}
