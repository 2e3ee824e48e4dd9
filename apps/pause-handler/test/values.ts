const verbs = ['get', 'list', 'watch', 'patch'];
const presets = ['argo-cd', 'azure', 'cluster-api', 'cronjob', 'flux', 'keda', 'node-health-check'];

/** The chart's values: every preset, and what the manual has users add for other kinds. */
export const values = {
  crds: { install: false },
  rbac: {
    presets: Object.fromEntries(presets.map((name) => [name, true])),
    extraRules: [
      { apiGroups: ['s3.aws.m.upbound.io'], resources: ['buckets', 'buckets/status'], verbs },
      {
        apiGroups: ['infrastructure.cluster.x-k8s.io'],
        resources: ['azuremanagedcontrolplanes'],
        verbs,
      },
      { apiGroups: ['example.com'], resources: ['databases', 'stores', 'xstores'], verbs },
    ],
  },
};
