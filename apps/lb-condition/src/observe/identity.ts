// Follows an AWSCluster's identity, hop by hop, to a way of signing in.
import {
  chosenNamespaces,
  compileSelector,
  inField,
  labelSelector,
  objectName,
  parse,
  Unavailable,
  type Reads,
} from '@deckhands/kit';
import * as z from 'zod';
import { Identities, keysIn, type Keys } from '../api/kinds.ts';
import type { Access } from './aws/model.ts';
import { shortText, unlessEmpty } from './limits.ts';
import { PollFailure, checked } from './failure.ts';

/** A link to one of CAPA's identities. */
export const identityRef = z.object({
  kind: z.enum([
    'AWSClusterControllerIdentity',
    'AWSClusterRoleIdentity',
    'AWSClusterStaticIdentity',
  ]),
  name: shortText,
});
type IdentityRef = z.infer<typeof identityRef>;

const allowedNamespaces = z
  .object({ list: z.array(z.string()).nullish(), selector: labelSelector.nullish() })
  .nullish();
const anyIdentity = z.object({ allowedNamespaces }).optional();
const staticIdentity = z.object({ secretRef: objectName });
const roleIdentity = z.object({
  roleARN: shortText,
  sessionName: unlessEmpty(shortText),
  externalID: unlessEmpty(shortText),
  durationSeconds: z.int().optional(),
  inlinePolicy: unlessEmpty(shortText),
  sourceIdentityRef: identityRef.nullish(),
});

const MAX_HOPS = 10;

/** Who wants to use an identity. */
export interface IdentityUser {
  readonly namespace: string;
  readonly identity: IdentityRef;
  readonly region: string;
}

/** Throws a `PollFailure` unless every hop exists and admits the user's namespace. */
export function accessFor(reads: Reads, user: IdentityUser, secretsNamespace?: string): Access {
  const { region, namespace } = user;
  const follow = (ref: IdentityRef, passed: readonly string[]): Access => {
    const label = `${ref.kind} ${ref.name}`;
    if (passed.includes(label)) throw invalid(`${label} is a source of itself`);
    if (passed.length === MAX_HOPS) throw invalid(`${passed[0]} has more than ${MAX_HOPS} hops`);
    if (ref.kind === 'AWSClusterControllerIdentity' && ref.name !== 'default') {
      throw invalid(`${label} must be named default`);
    }
    const identity = reads.get(Identities[ref.kind], { name: ref.name });
    if (!identity) throw invalid(`${label} does not exist`);
    const specAs = <T>(schema: z.ZodType<T>): T =>
      checked('InvalidIdentity', () => parse(schema, identity.spec, `${label}: spec`));
    if (!admits(reads, specAs(anyIdentity)?.allowedNamespaces, namespace, label)) {
      const message = `${label} does not allow the namespace ${namespace}`;
      throw new PollFailure('NamespaceNotAllowed', message);
    }

    if (ref.kind === 'AWSClusterControllerIdentity') return { region, roles: [] };
    if (ref.kind === 'AWSClusterStaticIdentity') {
      if (!secretsNamespace) {
        throw invalid(`To read the Secret of ${label}, set --identity-secrets-namespace`);
      }
      const keys = keysFrom(reads, secretsNamespace, specAs(staticIdentity).secretRef);
      return { region, keys, roles: [] };
    }
    const spec = specAs(roleIdentity);
    const source = spec.sourceIdentityRef
      ? follow(spec.sourceIdentityRef, [...passed, label])
      : { region, roles: [] };
    const role = {
      RoleArn: spec.roleARN,
      RoleSessionName: spec.sessionName ?? 'lb-condition',
      ExternalId: spec.externalID,
      // Go writes an unset field as its zero, which STS would refuse.
      DurationSeconds: spec.durationSeconds || undefined,
      Policy: spec.inlinePolicy,
    };
    return { ...source, roles: [...source.roles, role] };
  };
  const access = reads.attempt(() => follow(user.identity, []));
  if (access instanceof Unavailable) throw invalid(access.message);
  return access;
}

/** CAPA's rule: absent admits nobody, `{}` everybody, and otherwise the list or the selector. */
function admits(
  reads: Reads,
  allowed: z.infer<typeof allowedNamespaces>,
  namespace: string,
  label: string,
): boolean {
  if (!allowed) return false;
  const { matchLabels, matchExpressions } = allowed.selector ?? {};
  if (!allowed.list && !matchLabels && !matchExpressions) return true;
  if (allowed.list?.includes(namespace)) return true;
  if (Object.keys(matchLabels ?? {}).length === 0 && !matchExpressions?.length) return false;
  const namespaceSelector = { matchLabels, matchExpressions };
  const field = `${label}: spec.allowedNamespaces.selector`;
  checked('InvalidIdentity', () => inField(field, () => compileSelector(namespaceSelector)));
  return chosenNamespaces(reads, { namespaceSelector })?.includes(namespace) === true;
}

function keysFrom(reads: Reads, namespace: string, name: string): Keys {
  const keys = reads.get(keysIn(namespace, name), name)?.keys;
  if (keys?.accessKeyId && keys.secretAccessKey) return keys;
  const problem = keys ? 'needs AccessKeyID and SecretAccessKey' : 'does not exist';
  throw invalid(`Secret ${namespace}/${name} ${problem}`);
}

function invalid(message: string): PollFailure {
  return new PollFailure('InvalidIdentity', message);
}
