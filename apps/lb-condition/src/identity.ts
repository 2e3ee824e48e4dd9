// Follows an AWSCluster's identity, hop by hop, to a way of signing in.
import {
  chosenNamespaces,
  InvalidSelector,
  labelSelector,
  objectName,
  Unavailable,
  type Reads,
} from '@deckhands/kit';
import * as z from 'zod';
import { Identities, keysIn, type Keys } from './api.ts';
import type { Access } from './aws/model.ts';
import { shortText, unlessEmpty } from './limits.ts';
import { Doubt, parseOrDoubt } from './verdict.ts';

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
export interface Tenant {
  readonly namespace: string;
  readonly identity: IdentityRef;
  readonly region: string;
}

/** Throws a `Doubt` unless every hop exists and admits the tenant's namespace. */
export function accessFor(reads: Reads, tenant: Tenant, secretsNamespace?: string): Access {
  const { region, namespace } = tenant;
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
      parseOrDoubt('InvalidIdentity', schema, identity.spec, `${label}: spec`);
    if (!admits(reads, specAs(anyIdentity)?.allowedNamespaces, namespace, label)) {
      throw new Doubt('NamespaceNotAllowed', `${label} does not allow the namespace ${namespace}`);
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
  const access = reads.attempt(() => follow(tenant.identity, []));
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
  try {
    const namespaceSelector = { matchLabels, matchExpressions };
    return chosenNamespaces(reads, { namespaceSelector })?.includes(namespace) === true;
  } catch (error) {
    if (!(error instanceof InvalidSelector)) throw error;
    throw invalid(`${label}: spec.allowedNamespaces.selector: ${error.message}`);
  }
}

function keysFrom(reads: Reads, namespace: string, name: string): Keys {
  const keys = reads.get(keysIn(namespace, name), name)?.keys;
  if (keys?.accessKeyId && keys.secretAccessKey) return keys;
  const problem = keys ? 'needs AccessKeyID and SecretAccessKey' : 'does not exist';
  throw invalid(`Secret ${namespace}/${name} ${problem}`);
}

function invalid(message: string): Doubt {
  return new Doubt('InvalidIdentity', message);
}
