import { blake2b } from '@noble/hashes/blake2.js';
import type { Api } from './aws/model.ts';

const LONGEST_NAME = 32;
const HASH_SUFFIX = '-k8s';

/** The name that CAPA gives an API load balancer whose spec has none. */
export function generatedName(api: Api, namespace: string, cluster: string): string {
  const input = api === 'classic' ? cluster : `${namespace}-${cluster}`;
  const plain = `${input.replaceAll('.', '-')}-apiserver`;
  if (plain.length <= LONGEST_NAME) return plain;
  const digest = blake2b(Buffer.from(input), { dkLen: LONGEST_NAME - HASH_SUFFIX.length });
  return Array.from(digest, (byte) => (byte % 36).toString(36)).join('') + HASH_SUFFIX;
}
