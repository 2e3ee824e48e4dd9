// How specs and records name a source.
import { kindOf, type Key, type Kind } from '@deckhands/kit';
import { keyText, kindText, parseKey } from '@deckhands/kit/internal';
import { Cluster } from '@deckhands/kit/kinds';
import { CAPZ_GROUP } from './capz.ts';
import { parseKindText } from './object.ts';
import type { Policy } from './policy.ts';

/** Where a source is. It is read in whichever version the server prefers. */
export interface SourceRef extends Key {
  readonly kind: Kind;
}

/** How records name a source. */
export function sourceId(ref: SourceRef): string {
  return `${kindText(ref.kind)}/${keyText(ref)}`;
}

export function parseSourceId(id: string): SourceRef {
  const slash = id.indexOf('/');
  return { kind: parseKindText(id.slice(0, slash)), ...parseKey(id.slice(slash + 1)) };
}

export function sourceKind({ apiVersion, kind }: NonNullable<Policy['spec']['source']>): Kind {
  if (apiVersion) return { group: kindOf({ apiVersion, kind }).group, kind };
  return { group: kind === Cluster.kind ? Cluster.group : CAPZ_GROUP, kind };
}

export function isCluster(kind: Kind): boolean {
  return kindText(kind) === kindText(Cluster);
}

/** Whether a kind is Cluster API's, or a provider's. */
export function isClusterApi({ group }: Kind): boolean {
  return /(^|\.)cluster\.x-k8s\.io$/.test(group);
}
