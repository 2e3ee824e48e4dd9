// Nodes with OpenShift's Machines behind them. The scenario plays the kubelets and the Machine API.
const MACHINE_API = 'machine.openshift.io/v1beta1';
const REBOOT = {
  apiVersion: 'self-node-remediation.medik8s.io/v1alpha1',
  kind: 'SelfNodeRemediation',
};
const DELETION = {
  apiVersion: 'machine-deletion-remediation.medik8s.io/v1alpha1',
  kind: 'MachineDeletionRemediation',
};

/** Five healthy nodes, a to e, and a template for each remediator, in a namespace of their own. */
export async function newPool({ cluster, user }, labels = {}) {
  const id = await cluster.createNamespace('pool');
  const apply = async (object) => (await user.apply([object], id))[0];
  const named = (apiVersion, kind, name, namespace = id) => ({
    apiVersion,
    kind,
    metadata: { name, namespace },
  });
  const node = (name) => ({ apiVersion: 'v1', kind: 'Node', metadata: { name: `${id}-${name}` } });
  const machine = (name) => named(MACHINE_API, 'Machine', `${id}-${name}`, id);
  const check = named('remediation.medik8s.io/v1alpha1', 'NodeHealthCheck', id);

  const template = async ({ apiVersion, kind }) => {
    const reference = { apiVersion, kind: `${kind}Template`, name: 'default', namespace: id };
    await apply({
      ...named(apiVersion, reference.kind, 'default'),
      spec: { template: { spec: {} } },
    });
    return reference;
  };
  const setReady = (name, status) => {
    const lastTransitionTime = new Date().toISOString();
    return user.patch(node(name), {
      status: { conditions: [{ type: 'Ready', status, lastTransitionTime }] },
    });
  };
  const set = await apply({ ...named(MACHINE_API, 'MachineSet', id), spec: { replicas: 5 } });
  const owner = {
    apiVersion: MACHINE_API,
    kind: 'MachineSet',
    name: id,
    uid: set.metadata.uid,
    controller: true,
  };
  const join = async (name) => {
    const metadata = { name: `${id}-${name}` };
    await apply({
      ...machine(name),
      metadata: {
        ...metadata,
        ownerReferences: [owner],
        finalizers: ['machine.machine.openshift.io'],
      },
      spec: { providerID: `aws:///us-east-1a/i-${name}` },
    });
    const annotations = { 'machine.openshift.io/machine': `${id}/${metadata.name}` };
    await apply({
      ...node(name),
      metadata: { ...metadata, annotations, labels: { pool: id, ...labels } },
    });
    await setReady(name, 'True');
  };
  for (const name of 'abcde') await join(name);

  const remediation = ({ apiVersion, kind }, name) => named(apiVersion, kind, `${id}-${name}`, id);
  return {
    id,
    check,
    machine,
    node,
    reboot: await template(REBOOT),
    deletion: await template(DELETION),
    rebootOf: (name) => remediation(REBOOT, name),
    deletionOf: (name) => remediation(DELETION, name),
    leaseOf: (name) =>
      named('coordination.k8s.io/v1', 'Lease', `node-${id}-${name}`, 'medik8s-leases'),
    fail: (name) => setReady(name, 'Unknown'),
    recover: (name) => setReady(name, 'True'),
    /** Applies the pool's check, with a step of the shortest timeout for each template. */
    watch: (templates, annotations = {}) =>
      apply({
        ...check,
        metadata: { name: id, annotations },
        spec: {
          selector: { matchLabels: { pool: id } },
          minHealthy: '51%',
          unhealthyConditions: [{ type: 'Ready', status: 'Unknown', duration: '1s' }],
          escalatingRemediations: templates.map((remediationTemplate, order) => ({
            remediationTemplate,
            order,
            timeout: '60s',
          })),
        },
      }),
    join,
    /** Finishes a Machine's deletion. */
    async terminate(name) {
      await user.delete(node(name));
      await user.patch(machine(name), { metadata: { finalizers: null } });
    },
  };
}
