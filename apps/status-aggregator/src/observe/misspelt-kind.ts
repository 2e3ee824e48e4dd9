// A kind that may be absent must be one that could arrive.
import { knownKinds } from '@deckhands/health';
import { KindNotServed, valueAt, type Kind } from '@deckhands/kit';
import { guessPlural } from '@deckhands/kit/internal';
import { groupOf } from '../api/presets.ts';
import { nearMiss } from './near-miss.ts';

/** The kinds that an API group does have, from the error for one that it has not. */
export function servedKindsIn(error: unknown): readonly string[] {
  const cause = valueAt(error, ['cause']);
  return cause instanceof KindNotServed ? cause.servedKinds : [];
}

/** Why a kind that is not installed must be a mistake, if it must. */
export function whyMisspelt(
  { group, kind }: Kind,
  servedKinds: readonly string[] = [],
): string | undefined {
  const known = knownKinds(group);
  const meant = known.includes(kind) ? undefined : nearMiss(kind, [...servedKinds, ...known]);
  if (meant) return `did you mean ${meant}?`;
  // The group of a CRD must have a dot.
  if (group.includes('.')) return undefined;
  const home = groupOf(guessPlural(kind));
  if (home === undefined) return 'no CRD can add it';
  return `did you mean ${home ? `the API group ${home}` : 'apiVersion v1'}?`;
}
