// Nodes as a cloud's kubelets report them: about 10 KB each, once the server adds managedFields.
import { mapEach, timestamp, type Client, type Manifest } from '@deckhands/kit';
import { range, seededBelow, seededHex } from './inputs.ts';

/** The label that every seeded Node has. */
export const WORKER = 'node-role.kubernetes.io/worker';

type NodeCondition = Record<'type' | 'status' | 'reason' | 'message', string>;

const BOOTED = Date.UTC(2025, 0, 1);
const IMAGES = 36;
let beats = 0;

/** Enough of a Node to patch or delete it. */
export function nodeAt(index: number): {
  apiVersion: 'v1';
  kind: 'Node';
  metadata: { name: string };
} {
  return { apiVersion: 'v1', kind: 'Node', metadata: { name: `worker-${index}` } };
}

/** A whole, healthy Node. */
export function seededNode(
  seed: number,
  index: number,
): Manifest & Record<'spec' | 'status', object> {
  const hex = (field: string, length: number): string =>
    seededHex(seed, index, field).slice(0, length);
  const { name } = nodeAt(index).metadata;
  const zone = `eu-west-1${'abc'.charAt(seededBelow(3, seed, index))}`;
  const resources = { cpu: '8', memory: '32386544Ki', pods: '110', 'ephemeral-storage': '100Gi' };
  return {
    ...nodeAt(index),
    metadata: {
      name,
      labels: {
        [WORKER]: '',
        'kubernetes.io/arch': 'amd64',
        'kubernetes.io/hostname': name,
        'kubernetes.io/os': 'linux',
        'node.kubernetes.io/instance-type': 'm6i.2xlarge',
        'topology.kubernetes.io/region': 'eu-west-1',
        'topology.kubernetes.io/zone': zone,
      },
      annotations: {
        'csi.volume.kubernetes.io/nodeid': `{"ebs.csi.aws.com":"i-${hex('instance', 17)}"}`,
        'node.alpha.kubernetes.io/ttl': '0',
        'volumes.kubernetes.io/controller-managed-attach-detach': 'true',
      },
    },
    spec: { providerID: `aws:///${zone}/i-${hex('instance', 17)}` },
    status: {
      addresses: [
        { type: 'InternalIP', address: `10.0.${index >> 8}.${index & 255}` },
        { type: 'Hostname', address: name },
      ],
      capacity: resources,
      allocatable: resources,
      conditions: conditionsOf(true),
      nodeInfo: {
        architecture: 'amd64',
        bootID: hex('boot', 32),
        containerRuntimeVersion: 'containerd://2.1.4',
        kernelVersion: '6.12.40',
        kubeProxyVersion: '',
        kubeletVersion: 'v1.34.3',
        machineID: hex('machine', 32),
        operatingSystem: 'linux',
        osImage: 'Debian GNU/Linux 13',
        systemUUID: hex('system', 32),
      },
      images: range(IMAGES).map((slot) => {
        const image = slot * 10 + seededBelow(10, seed, index, slot);
        const repository = `registry.example.com/platform/service-${image}`;
        return {
          names: [`${repository}@sha256:${seededHex(seed, image)}`, `${repository}:v1.${image}.0`],
          sizeBytes: 20_000_000 + image * 1_000_003,
        };
      }),
    },
  };
}

/** Creates the first `count` seeded Nodes. */
export async function createNodes(client: Client, seed: number, count: number): Promise<void> {
  await mapEach(range(count), async (index) => {
    await client.create(seededNode(seed, index));
  });
}

/** Posts a Node's status with a new heartbeat time. One that is not ready has been so for long. */
export async function heartbeat(client: Client, index: number, ready = true): Promise<void> {
  const merge = { status: { conditions: conditionsOf(ready) } };
  await client.patch(nodeAt(index), { merge }, { subresource: 'status' });
}

function conditionsOf(ready: boolean): NodeCondition[] {
  const times = {
    lastTransitionTime: timestamp(BOOTED),
    lastHeartbeatTime: timestamp(BOOTED + ++beats * 1000),
  };
  const condition = (
    type: string,
    status: string,
    reason: string,
    message: string,
  ): NodeCondition => ({
    type,
    status,
    reason,
    message,
    ...times,
  });
  return [
    condition('MemoryPressure', 'False', 'KubeletHasSufficientMemory', 'enough memory is free'),
    condition('DiskPressure', 'False', 'KubeletHasNoDiskPressure', 'enough disk space is free'),
    condition('PIDPressure', 'False', 'KubeletHasSufficientPID', 'enough process ids are free'),
    ready
      ? condition('Ready', 'True', 'KubeletReady', 'the kubelet is ready')
      : condition('Ready', 'False', 'KubeletNotReady', 'the container runtime is down'),
  ];
}
