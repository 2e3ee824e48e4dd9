// The kinds that a policy has written to, as it records them on itself.
import { entry, listAt, setAnnotation, setValueAt, type KubeObject } from '@deckhands/kit';
import type { ReadObject } from './object.ts';

const KINDS_ANNOTATION = 'deckhands.dev/pause-kinds';
const KINDS_STATUS = ['status', 'touchedKinds'];
/** Each costs a watch. A spec names at most 71, and earlier ones go once they are restored. */
const MAX_TOUCHED_KINDS = 256;

/** The kinds in which a policy may have holds, whatever its spec says now. */
export function touchedKinds(policy: ReadObject): string[] {
  const noted = entry(policy.metadata.annotations, KINDS_ANNOTATION)?.split(',');
  if (noted && noted.length <= MAX_TOUCHED_KINDS && noted.every(isKindText)) return noted;
  // A move loses the status, and `kubectl replace` the annotation.
  return listAt(policy, KINDS_STATUS).filter(isKindText);
}

function isKindText(name: unknown): name is string {
  return typeof name === 'string' && /^[-\w]{1,63}\.[a-z0-9][-a-z0-9.]{0,316}$/.test(name);
}

/** Adds to those kinds on a policy's draft. One request saves that. */
export function addTouchedKinds(draft: KubeObject, kinds: Iterable<string>): void {
  annotate(draft, [...touchedKinds(draft), ...kinds]);
}

/** Replaces those kinds on a policy's draft, and brings the copy in its status up to date. */
export function setTouchedKinds(draft: KubeObject, kinds: Iterable<string>): void {
  const names = annotate(draft, kinds);
  setValueAt(draft, KINDS_STATUS, names.length > 0 ? names : undefined);
}

function annotate(draft: KubeObject, kinds: Iterable<string>): string[] {
  const names = [...new Set(kinds)].toSorted();
  setAnnotation(draft, KINDS_ANNOTATION, names.join(',') || undefined);
  return names;
}
