// What both operators are given, and what both must make of it.
import { deepStrictEqual } from 'node:assert/strict';
import {
  kindOf,
  listAt,
  mapEach,
  textAt,
  valueAt,
  type Client,
  type KubeObject,
} from '@deckhands/kit';
import { Lease } from '@deckhands/kit/kinds';
import { nodeAt, WORKER } from '../../nodes.ts';

/** Our side's name. */
export const OURS = 'remediation-watcher';

/** A node that has this label is not remediated. */
export const EXCLUDE = 'remediation.medik8s.io/exclude-from-remediation';

const LEASES = 'medik8s-leases';
const apiVersion = 'self-node-remediation.medik8s.io/v1alpha1';
const template = { apiVersion, kind: 'SelfNodeRemediationTemplate' };
const templateKey = { namespace: 'default', name: 'reboot' };
const spec = { remediationStrategy: 'OutOfServiceTaint' };

/** The objects that the template gives. */
export const Remediation = kindOf({ apiVersion, kind: 'SelfNodeRemediation' });

const RemediationRecord = kindOf({
  apiVersion: 'deckhands.dev/v1alpha1',
  kind: 'RemediationRecord',
});

/** One check over every Node. */
export const CHECK = {
  apiVersion: 'remediation.medik8s.io/v1alpha1',
  kind: 'NodeHealthCheck',
  metadata: { name: 'workers' },
  spec: {
    selector: { matchExpressions: [{ key: WORKER, operator: 'Exists' }] },
    minHealthy: '50%',
    remediationTemplate: { ...template, ...templateKey },
  },
};

/** Creates the template, and the leases' namespace so that the first side does not pay for it. */
export async function createFixtures(client: Client): Promise<void> {
  await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: LEASES } });
  await client.create({ ...template, metadata: templateKey, spec: { template: { spec } } });
}

/** What a check's status says. */
export function countsOf(
  check: KubeObject,
): Record<'observed' | 'healthy' | 'remediated', unknown> {
  return {
    observed: valueAt(check, ['status', 'observedNodes']),
    healthy: valueAt(check, ['status', 'healthyNodes']),
    remediated: listAt(check, ['status', 'unhealthyNodes']).filter(
      (node) => listAt(node, ['remediations']).length > 0,
    ).length,
  };
}

/** Throws unless exactly these nodes have a lease, and a remediation made from the template. */
export async function requireRemediated(client: Client, nodes: readonly number[]): Promise<void> {
  const names = nodes.map((index) => nodeAt(index).metadata.name).toSorted();
  const { remediations, leases } = await listWork(client);
  deepStrictEqual(
    remediations.map((each) => ({
      name: each.metadata.name,
      owner: each.metadata.ownerReferences?.[0]?.name,
      remediationStrategy: textAt(each, ['spec', 'remediationStrategy']),
    })),
    names.map((name) => ({ name, owner: CHECK.metadata.name, ...spec })),
  );
  deepStrictEqual(
    leases.map(({ metadata }) => metadata.name),
    names.map((name) => `node-${name}`),
  );
}

/** Throws unless this many incidents are on record as ongoing. */
export async function requireRecorded(client: Client, count: number): Promise<void> {
  const { items } = await client.list(RemediationRecord);
  deepStrictEqual(
    items.filter((each) => textAt(each, ['spec', 'outcome']) === 'Ongoing').length,
    count,
  );
}

/** Deletes the check, and what an operator made for it. */
export async function deleteWork(client: Client): Promise<void> {
  const { remediations, leases } = await listWork(client);
  const { items: records } = await client.list(RemediationRecord);
  await mapEach([CHECK, ...remediations, ...leases, ...records], (object) => client.delete(object));
}

async function listWork(client: Client): Promise<Record<'remediations' | 'leases', KubeObject[]>> {
  return {
    remediations: (await client.list(Remediation)).items,
    leases: (await client.list(Lease, { namespace: LEASES })).items,
  };
}
