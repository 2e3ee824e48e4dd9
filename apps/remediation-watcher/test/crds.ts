import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { kindOf } from '@deckhands/kit';
import { parse } from 'yaml';
import { remediationWatcher } from '../src/operator.ts';

/** An open CRD for a kind. Without a status subresource, a create can set status. */
export function standIn(apiVersion, kind, scope = 'Namespaced', properties = {}) {
  const { group, version } = kindOf({ apiVersion, kind });
  const plural = `${kind.toLowerCase()}s`;
  const schema = {
    openAPIV3Schema: { type: 'object', properties, 'x-kubernetes-preserve-unknown-fields': true },
  };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  };
}

export const asText = (crd) => JSON.stringify(crd, undefined, 1);

export const SNR = {
  apiVersion: 'self-node-remediation.medik8s.io/v1alpha1',
  kind: 'SelfNodeRemediation',
};
export const METAL3 = {
  apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta1',
  kind: 'Metal3Remediation',
};
/** Its role allows only get on its templates, which is all that NHC asks for. */
export const FENCE = { apiVersion: 'fence.example.com/v1', kind: 'Fence' };
/** Cluster-scoped. Its spec knows only `remediationStrategy`, while its templates may hold anything. */
export const REPLACE = { apiVersion: 'replace.example.com/v1', kind: 'Replacement' };

/** The remediator that is built in. */
export const ACTION = { apiVersion: 'deckhands.dev/v1alpha1', kind: 'NodeAction' };

export const remediatorCrds = [METAL3, FENCE, REPLACE].flatMap((remediator) => {
  const scope = remediator === REPLACE ? 'Cluster' : 'Namespaced';
  const spec = { type: 'object', properties: { remediationStrategy: { type: 'string' } } };
  return [
    standIn(remediator.apiVersion, remediator.kind, scope, remediator === REPLACE ? { spec } : {}),
    standIn(remediator.apiVersion, `${remediator.kind}Template`, scope),
  ];
});

export async function ownCrd() {
  const [crd] = await remediationWatcher.crds();
  return crd;
}

/** NHC's CRD if it is at hand, and otherwise ours with only the restrictions that NHC's has too. */
export async function upstreamCrd() {
  const folder = process.env.UPSTREAM_CRDS;
  if (folder) {
    return parse(
      readFileSync(join(folder, 'remediation.medik8s.io_nodehealthchecks.yaml'), 'utf8'),
    );
  }
  const extras = new Set(['x-kubernetes-validations', 'maxLength', 'maxItems', 'minimum', 'enum']);
  return JSON.parse(JSON.stringify(await ownCrd()), (key, value) => {
    if (extras.has(key)) return undefined;
    if (key === 'required' && value.includes('apiVersion')) return undefined;
    const isUpstreamPattern = key === 'pattern' && /ns\|us|100\|/.test(value);
    return key === 'pattern' && !isUpstreamPattern ? undefined : value;
  });
}

/** NHC's CRD from before its status named a remediation's template. */
export async function olderCrd() {
  const text = JSON.stringify(await upstreamCrd());
  return JSON.parse(text, (key, value) => (key === 'templateName' ? undefined : value));
}
