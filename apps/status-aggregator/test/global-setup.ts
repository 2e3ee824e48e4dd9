import { fileURLToPath } from 'node:url';
import { preferUpstream } from '@deckhands/testkit';
import { withChart } from '@deckhands/charts/vitest';
import { stringify } from 'yaml';
import { statusAggregator } from '../src/operator.ts';

const standIn = (name: string) =>
  preferUpstream(fileURLToPath(new URL(`../../../stand-ins/${name}.yaml`, import.meta.url)));

const reading = (group: string, ...resources: string[]) => ({
  apiGroups: [group],
  resources,
  verbs: ['get', 'list', 'watch'],
});

const values = {
  crds: { install: false },
  helmNamespaces: ['default'],
  rbac: {
    presets: {
      workloads: true,
      cluster: true,
      flux: true,
      'cert-manager': true,
      'gateway-api': true,
    },
    extraRules: [
      reading('', 'secrets', 'configmaps'),
      reading('cloudcredential.openshift.io', 'credentialsrequests'),
      reading('example.com', 'widgets'),
      reading('s3.aws.upbound.io', 'buckets'),
    ],
  },
};

export default withChart('status-aggregator', values, async () => ({
  controllerManager: true,
  crds: [
    standIn('clusteroperators.config.openshift.io'),
    standIn('credentialsrequests.cloudcredential.openshift.io'),
    standIn('kustomize.toolkit.fluxcd.io_kustomizations'),
    ...(await statusAggregator.crds()).map((crd) => stringify(crd, { version: '1.1' })),
  ],
}));
