// The names that CAPA makes up where a spec has none.
import { blake2b } from '@noble/hashes/blake2.js';
import type { Api } from './aws/model.ts';

const LONGEST_NAME = 32;
const HASH_SUFFIX = '-k8s';
const LONGEST_EKS_NAME = 99;
const EKS_HASH_PREFIX = 'capa_';

/** That of an API load balancer. */
export function generatedName(api: Api, namespace: string, cluster: string): string {
  const input = api === 'classic' ? cluster : `${namespace}-${cluster}`;
  const plain = `${input.replaceAll('.', '-')}-apiserver`;
  return plain.length <= LONGEST_NAME ? plain : hashBeside(HASH_SUFFIX, input) + HASH_SUFFIX;
}

/** That of an EKS cluster, from its AWSManagedControlPlane's. */
export function generatedEksName(namespace: string, name: string): string {
  const plain = `${namespace}_${name.replaceAll('.', '_')}`;
  return plain.length <= LONGEST_EKS_NAME
    ? plain
    : EKS_HASH_PREFIX + hashBeside(EKS_HASH_PREFIX, plain);
}

function hashBeside(affix: string, input: string): string {
  const digest = blake2b(Buffer.from(input), { dkLen: LONGEST_NAME - affix.length });
  return Array.from(digest, (byte) => (byte % 36).toString(36)).join('');
}
