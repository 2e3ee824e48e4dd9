// Whose rights are in use: the operator's, or those of somebody who runs a command.
import { InvalidSelector, messageOf, textAt, Unavailable, type Problem } from '@deckhands/kit';
import { presetFor } from '../api/presets.ts';

/** The namespaces in which the operator may read Helm's records, or `user` for a command. */
export type Access = { readonly helmNamespaces: readonly string[] } | 'user';

/** How the operator is allowed to read the Secrets of a release. */
export const TO_READ_SECRETS = 'add the namespace to helmNamespaces (--helm-namespace)';

/** Why a read failed. For a missing right, it says how to grant it. */
export function problemOf(error: unknown, access: Access): Problem & { brief: string } {
  const message = messageOf(error);
  const reason = error instanceof InvalidSelector ? 'InvalidSelector' : textAt(error, ['reason']);
  if (!(error instanceof Unavailable) || error.reason !== 'Forbidden') {
    return { reason: reason || 'CheckFailed', message, brief: message };
  }
  const refusal = messageOf(error.cause);
  if (access === 'user') return { reason: error.reason, message: refusal, brief: refusal };
  const [, resource = '', group = ''] = /resource "(.*?)" in API group "(.*?)"/.exec(refusal) ?? [];
  const preset = presetFor(group, resource);
  if (preset) {
    const brief = `a right is missing, which rbac.presets.${preset} grants`;
    return { reason: error.reason, message: `${brief}. ${message}`, brief };
  }
  const brief =
    resource === 'secrets'
      ? `a right is missing: ${TO_READ_SECRETS}, or put Secret in release.ignore`
      : `a right is missing: let rbac.extraRules get, list and watch ${resource} in "${group}"`;
  return { reason: error.reason, message, brief: resource ? brief : message };
}
