import { identityView, Unavailable, type Problem, type Reads } from '@deckhands/kit';
import { ValidatingAdmissionPolicy, ValidatingAdmissionPolicyBinding } from '@deckhands/kit/kinds';
import type { Guard } from '../api.ts';

const POLICY_NAME = 'hub-finalizer-deny';

/** The admission policy of Deny mode, and its binding. */
export const DenyPolicy = [
  identityView(ValidatingAdmissionPolicy, { name: POLICY_NAME }),
  identityView(ValidatingAdmissionPolicyBinding, { name: POLICY_NAME }),
] as const;

/** Why Deny labels would refuse nothing, if they would not. */
export function missingPolicy(reads: Reads, { spec }: Guard): Problem | undefined {
  for (const view of spec.mode === 'Deny' ? DenyPolicy : []) {
    const found = reads.attempt(() => reads.get(view, POLICY_NAME));
    if (found instanceof Unavailable) return { reason: found.reason, message: found.message };
    if (found) continue;
    const message = `Nothing is refused until the ${view.kind.kind} ${POLICY_NAME} is installed`;
    return { reason: 'PolicyMissing', message };
  }
  return undefined;
}
