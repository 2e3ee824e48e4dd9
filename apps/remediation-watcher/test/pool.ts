// One test's own nodes, namespace, templates and checks, so that tests can share an operator.
import { kindOf, reference, timestamp } from '@deckhands/kit';
import { microTimestamp } from '@deckhands/kit/internal';
import { Event, Lease, Node } from '@deckhands/kit/kinds';
import { expect as vitestExpect } from 'vitest';
import { NodeHealthCheck } from '../src/api/check.ts';
import { MULTIPLE_TEMPLATES, NHC_BINDING, NHC_LEADER_LEASE, NODE_NAME } from '../src/api/names.ts';
import { RemediationRecord } from '../src/api/record.ts';
import { ACTION, REPLACE, SNR } from './crds.ts';
import { client, cluster } from './rig.ts';

export const CONTROL_PLANE_NODE = { 'node-role.kubernetes.io/control-plane': '' };
export const LEASES = 'medik8s-leases';

const ANY_TEXT = vitestExpect.any(String);
const AN_HOUR = 3_600_000;
const conditionsFor = (status, agoMs) => [
  { type: 'Ready', status, lastTransitionTime: timestamp(Date.now() - agoMs) },
];

/** Matches the create of a remediation object for one of a pool's nodes. */
export const creating = (pool, short) => (request) =>
  request.method === 'POST' &&
  /\/(selfnoderemediations|fences)$/.test(request.path) &&
  JSON.stringify(request.body).includes(pool.node(short));

/** Matches the create of a node's lease. */
export const leasing =
  (pool, short) =>
  ({ method, path, body }) =>
    method === 'POST' && path.endsWith('/leases') && body.includes(pool.node(short));

/** Longer than the kit shares a live read. */
export const SLOW_STEP_MS = 600;
export const THROTTLED = { status: 429, headers: { 'retry-after': '1' } };

/** The status entry of a node that waits with no remediation. Only our CRD keeps its reason. */
export const waitingEntry = (name, crd) => ({ name, ...(crd === 'our' && { reason: ANY_TEXT }) });

/** Steps from templates, in order. */
export const steps = (...templates) => ({
  remediationTemplate: undefined,
  escalatingRemediations: templates.map((remediationTemplate, order) => ({
    order,
    timeout: '10m',
    remediationTemplate,
  })),
});

/** Makes the healthy nodes a, b and c, and a template. All of it goes when the test ends. */
export async function newPool({ onTestFinished, expect }, { generatesNames = false } = {}) {
  const pool = new Pool(await cluster.createNamespace('p'), expect);
  onTestFinished(() => pool.remove());
  [pool.reboot] = await Promise.all([
    pool.template(SNR, 'reboot', { generatesNames }),
    ...['a', 'b', 'c'].map((short) => pool.addNode(short)),
  ]);
  return pool;
}

class Pool {
  #made = [];
  #kinds = new Set();

  constructor(id, expect) {
    this.id = id;
    this.expect = expect;
  }

  /** A node's full name. */
  node = (short) => `${this.id}-${short}`;

  async create(object) {
    const made = await client.create(object);
    this.#made.push(made);
    return made;
  }

  addNode(short, status = 'True', labels = {}) {
    const metadata = { name: this.node(short), labels: { pool: this.id, ...labels } };
    const conditions = conditionsFor(status, AN_HOUR);
    return this.create({ apiVersion: 'v1', kind: 'Node', metadata, status: { conditions } });
  }

  /** Makes a template, and returns the reference to it. */
  async template(remediator, name, { generatesNames, ...fields } = {}) {
    const type = { apiVersion: remediator.apiVersion, kind: `${remediator.kind}Template` };
    const key =
      remediator === REPLACE || remediator === ACTION
        ? { name: this.node(name) }
        : { name, namespace: fields.namespace ?? this.id };
    const annotations = generatesNames ? { [MULTIPLE_TEMPLATES]: 'true' } : {};
    const { spec = { template: { spec: { remediationStrategy: 'Automatic' } } } } = fields;
    this.#kinds.add(remediator);
    await this.create({ ...type, metadata: { ...key, annotations }, spec });
    return { ...type, ...key };
  }

  manifest(spec = {}, metadata = {}) {
    return {
      apiVersion: 'remediation.medik8s.io/v1alpha1',
      kind: 'NodeHealthCheck',
      metadata: { name: this.id, labels: { pool: this.id }, ...metadata },
      spec: {
        selector: { matchLabels: { pool: this.id } },
        minHealthy: 1,
        remediationTemplate: this.reboot,
        ...spec,
      },
    };
  }

  /** Makes a check, and waits until it is ready. */
  async watch(spec, metadata) {
    const made = await this.create(this.manifest(spec, metadata));
    await this.expect
      .poll(() => this.check(made.metadata.name))
      .toHaveCondition('Ready', { status: true });
    return made;
  }

  check = (name = this.id) => client.get(NodeHealthCheck, { name });
  status = async (name) => (await this.check(name)).status;
  edit = (merge, options) =>
    client.patch(reference(NodeHealthCheck, { name: this.id }), { merge }, options);

  patchNode = (short, merge, options) =>
    client.patch(reference(Node, { name: this.node(short) }), { merge }, options);
  ready = (short, status, agoMs = 0) =>
    this.patchNode(
      short,
      { status: { conditions: conditionsFor(status, agoMs) } },
      { subresource: 'status' },
    );
  fail = (short) => this.ready(short, 'False', AN_HOUR);
  recover = (short) => this.ready(short, 'True');
  label = (short, labels) => this.patchNode(short, { metadata: { labels } });

  /** The remediation objects of this pool's nodes. */
  objects = async () => {
    const lists = await Promise.all([...this.#kinds].map((kind) => client.list(kindOf(kind))));
    return lists
      .flatMap(({ items }) => items)
      .filter(({ metadata }) => metadata.name.startsWith(`${this.id}-`));
  };

  /** The short names of the nodes of those objects. */
  remediated = async () =>
    (await this.objects())
      .map(({ metadata }) =>
        (metadata.annotations?.[NODE_NAME] ?? metadata.name).slice(this.id.length + 1),
      )
      .toSorted((a, b) => a.localeCompare(b));

  expectRemediated = (...shorts) => this.expect.poll(this.remediated).toEqual(shorts);

  /** What the records of this pool's nodes say, in order of node. */
  records = async () =>
    (await client.list(RemediationRecord)).items
      .map(({ spec }) => spec)
      .filter(({ node }) => node.startsWith(`${this.id}-`));

  /** Sets conditions on an object, as its remediator would. */
  report(object, statuses) {
    const conditions = Object.entries(statuses).map(([type, status]) => ({
      type,
      status,
      reason: 'Reported',
      message: '',
      lastTransitionTime: timestamp(Date.now()),
    }));
    const subresource = object.kind === SNR.kind ? 'status' : undefined;
    return client.patch(object, { merge: { status: { conditions } } }, { subresource });
  }

  lease = (short) => client.get(Lease, { namespace: LEASES, name: `node-${this.node(short)}` });

  async holdLease(short, holderIdentity, leaseDurationSeconds = 600) {
    await client.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: LEASES } });
    const time = microTimestamp(Date.now());
    return this.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { namespace: LEASES, name: `node-${this.node(short)}` },
      spec: { holderIdentity, leaseDurationSeconds, acquireTime: time, renewTime: time },
    });
  }

  /** A live Lease with the name of NHC's, in the pool's namespace. */
  leadAsNhc = () =>
    this.create({
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      metadata: { name: NHC_LEADER_LEASE, namespace: this.id },
      spec: {
        holderIdentity: 'nhc-0',
        leaseDurationSeconds: 3600,
        renewTime: microTimestamp(Date.now()),
      },
    });

  /** The binding that NHC makes when it starts to lead. */
  bindNhc = () =>
    this.create({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRoleBinding',
      metadata: { name: NHC_BINDING },
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: NHC_BINDING },
      subjects: [
        { kind: 'ServiceAccount', name: 'node-healthcheck-controller-manager', namespace: this.id },
      ],
    });

  events = async (reason, name = this.id) => {
    const fieldSelector = `involvedObject.name=${name},reason=${reason}`;
    return (await client.list(Event, { namespace: 'default', fieldSelector })).items;
  };

  expectEvent = (reason, text, name) =>
    this.expect
      .poll(async () => (await this.events(reason, name)).map(({ message }) => message).join('\n'))
      .toMatch(text);

  async remove() {
    const checks = this.#made.filter(({ kind }) => kind === 'NodeHealthCheck');
    await Promise.all(checks.map((check) => client.delete(check)));
    await Promise.all(this.#made.map((object) => client.delete(object)));
    // The garbage collector would do this too, but in the middle of a later test.
    const { items } = await client.list(Lease, { namespace: LEASES });
    const leases = items.filter(({ metadata }) => metadata.name.includes(this.id));
    await Promise.all(
      [...leases, ...(await this.objects())].map((object) => client.delete(object)),
    );
  }
}
