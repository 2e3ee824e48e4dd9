import { metadataView, Unavailable, type Reads } from '@deckhands/kit';
import { ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding } from '@deckhands/kit/kinds';
import { isHelmRelease, type Guard, type SeenObject } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import { OBJECTS_POLICY, RECORD_POLICY } from './helm/bindings.ts';
import type { Admission, Target } from './observed.ts';

const POLICY_NAME = 'hub-finalizer-deny';

function versionOf({ metadata }: Pick<SeenObject, 'metadata'>): { version: string } {
  return { version: `${metadata.uid}/${metadata.generation}` };
}

/** The admission policy of Deny mode, and its binding. */
export const DenyPolicy = [
  metadataView(ValidatingAdmissionPolicy, versionOf, { name: POLICY_NAME }),
  metadataView(ValidatingAdmissionPolicyBinding, versionOf, { name: POLICY_NAME }),
] as const;

/** The policies that the guards of Helm releases bind. */
export const ReleasePolicies = [OBJECTS_POLICY, RECORD_POLICY].map((name) =>
  metadataView(ValidatingAdmissionPolicy, versionOf, { name }),
);

/** What a Deny guard refuses deletions with. */
export function admissionOf(
  reads: Reads,
  { spec }: Guard,
  targets: readonly Target[],
): Admission | undefined {
  if (spec.mode !== 'Deny') return undefined;
  const isRelease = isHelmRelease(spec.target);
  const bound = targets.flatMap(({ bindings }) => bindings?.stored ?? []);
  const versions = bound.map((binding) => versionOf(binding).version);
  for (const view of isRelease ? ReleasePolicies : DenyPolicy) {
    const { name = '' } = view.within;
    const found = reads.attempt(() => reads.get(view, name));
    if (found instanceof Unavailable) {
      return { problem: { reason: found.reason, message: found.message } };
    }
    if (!found) return { versions: [], problem: missing(view.kind.kind, name) };
    // A policy that nothing binds has no effect.
    if (!isRelease || bound.length > 0) versions.push(found.version);
  }
  return { versions };
}

function missing(kind: string, name: string): Problem {
  const message = `Nothing is refused until the ${kind} ${name} is installed`;
  return { reason: 'PolicyMissing', message };
}
