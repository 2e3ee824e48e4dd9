// A kind that may be absent must be one that could arrive.
import { knownKinds } from '@deckhands/health';
import type { Kind } from '@deckhands/kit';

/** Why a kind that is not installed must be a mistake, if it must. */
export function whyMisspelt({ group, kind }: Kind): string | undefined {
  const known = knownKinds(group);
  if (known.includes(kind)) return undefined;
  const meant = known.find((name) => isOneSlipFrom(name.toLowerCase(), kind.toLowerCase()));
  if (meant) return `did you mean ${meant}?`;
  // The group of a CRD must have a dot.
  return group.includes('.') ? undefined : 'no CRD can add it';
}

/** Whether a letter was added, dropped or changed, or two neighbours were swapped. */
function isOneSlipFrom(right: string, typed: string): boolean {
  let same = 0;
  while (same < right.length && right[same] === typed[same]) same += 1;
  const [a, b] = [right.slice(same), typed.slice(same)];
  const swapped = b.charAt(1) + b.charAt(0) + b.slice(2);
  return a === b.slice(1) || a.slice(1) === b || a.slice(1) === b.slice(1) || a === swapped;
}
