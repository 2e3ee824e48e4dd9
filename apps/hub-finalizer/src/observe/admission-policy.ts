import { identityView, Unavailable, type Problem, type Reads } from '@deckhands/kit';
import { ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding } from '@deckhands/kit/kinds';
import { isHelmRelease, type Guard } from '../api.ts';
import { OBJECTS_POLICY, RECORD_POLICY } from './helm/bindings.ts';

const POLICY_NAME = 'hub-finalizer-deny';

/** The admission policy of Deny mode, and its binding. */
export const DenyPolicy = [
  identityView(ValidatingAdmissionPolicy, { name: POLICY_NAME }),
  identityView(ValidatingAdmissionPolicyBinding, { name: POLICY_NAME }),
] as const;

/** The policies that the guards of Helm releases bind. */
export const ReleasePolicies = [OBJECTS_POLICY, RECORD_POLICY].map((name) =>
  identityView(ValidatingAdmissionPolicy, { name }),
);

/** Why a Deny guard would refuse nothing, if it would not. */
export function missingPolicy(reads: Reads, { spec }: Guard): Problem | undefined {
  if (spec.mode !== 'Deny') return undefined;
  for (const view of isHelmRelease(spec.target) ? ReleasePolicies : DenyPolicy) {
    const { name = '' } = view.within;
    const found = reads.attempt(() => reads.get(view, name));
    if (found instanceof Unavailable) return { reason: found.reason, message: found.message };
    if (found) continue;
    const message = `Nothing is refused until the ${view.kind.kind} ${name} is installed`;
    return { reason: 'PolicyMissing', message };
  }
  return undefined;
}
