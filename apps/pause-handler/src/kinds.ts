// Target kinds: how they are addressed, and which of them a policy has written to.
import {
  compareText,
  entry,
  listAt,
  setAnnotation,
  setValueAt,
  textAt,
  valueAt,
  view,
  type Kind,
  type KubeObject,
  type Reads,
} from '@deckhands/kit';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { CLUSTERCTL_LABEL } from './api.ts';
import type { Observed } from './switches.ts';

const KINDS_ANNOTATION = 'deckhands.dev/pause-kinds';
const KINDS_STATUS = ['status', 'touchedKinds'];
/** Each costs a watch. A spec names at most 71, and earlier ones go once they are restored. */
const MAX_TOUCHED_KINDS = 256;

/** The kind that `kindText` wrote. */
export function parseKindText(text: string): Kind {
  const [kind = '', ...group] = text.split('.');
  return { group: group.join('.'), kind };
}

/** The kinds in which a policy may have holds, whatever its spec says now. */
export function touchedKinds(policy: Observed): string[] {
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
  const names = [...new Set(kinds)].toSorted(compareText);
  setAnnotation(draft, KINDS_ANNOTATION, names.join(',') || undefined);
  return names;
}

/** What matters of a CRD. */
interface Definition {
  /** The version in which objects are stored, if it is served. */
  readonly storageVersion: string | undefined;
  /** Whether `clusterctl move` sees the kind. */
  readonly isMovable: boolean;
}

/** The view of a CRD. */
export function definitionOf(crd: Observed): Definition {
  const stored = listAt(crd, ['spec', 'versions']).find(
    (version) => valueAt(version, ['storage']) === true && valueAt(version, ['served']) === true,
  );
  return {
    storageVersion: textAt(stored, ['name']),
    isMovable: entry(crd.metadata.labels, CLUSTERCTL_LABEL) !== undefined,
  };
}

/** A kind's CRD, or `undefined` for a built-in kind. It watches that one CRD alone. */
export function readDefinition(ctx: Reads, kind: Kind): Definition | undefined {
  const name = `${ctx.resource(kind).plural}.${kind.group}`;
  return ctx.get(view(CustomResourceDefinition, definitionOf, { name }), name);
}
