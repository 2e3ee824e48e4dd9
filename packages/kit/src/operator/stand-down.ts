// Makes sure that no instance of an operator is running, before `release` undoes its work.
import { textAt } from '../api/json.ts';
import { reference } from '../api/kind.ts';
import { Deployment, Lease, Pod } from '../api/kinds/built-in.ts';
import { keyText, nameOf } from '../api/object.ts';
import type { Client } from '../client/client.ts';
import { isForbidden, isNotFound } from '../client/errors.ts';
import { pause } from '../client/waiting.ts';
import { LEADER_LABEL, leaseExpiry, leaseName } from './lease.ts';
import type { ReleaseSettings } from './options.ts';

type Whereabouts = Pick<ReleaseSettings, 'watchFilter' | 'leaderElectionNamespace'>;

const LONGEST_WAIT_MS = 120_000;
const POLL_MS = 250;

/** Says which instance of an operator leads, if one does. */
export async function liveLeader(
  client: Client,
  operator: string,
  { watchFilter, leaderElectionNamespace }: Whereabouts,
): Promise<string | undefined> {
  const selector = { matchLabels: { [LEADER_LABEL]: operator } };
  // From a laptop the Lease could be anywhere. The operator's own role sees only its namespace.
  const { items } = await client
    .list(Lease, { selector, namespace: leaderElectionNamespace })
    .catch((error: unknown) => {
      if (leaderElectionNamespace || !isForbidden(error)) throw error;
      return client.list(Lease, { selector, namespace: client.namespace });
    });
  // Another shard does not touch this one's objects, but an unsharded leader touches all.
  const matters = (name: string): boolean =>
    !watchFilter || [operator, leaseName(operator, watchFilter)].includes(name);
  const held = items.find(
    (lease) => matters(lease.metadata.name) && leaseExpiry(lease) > Date.now(),
  );
  return held && `${operator} is running: ${held.spec?.holderIdentity} holds the ${nameOf(held)}`;
}

/** Scales an operator's Deployment to zero, and waits until its pods and its Lease have gone. */
export async function stopDeployment(
  client: Client,
  operator: string,
  name: string,
  where: Whereabouts,
): Promise<void> {
  const key = { name, namespace: where.leaderElectionNamespace ?? client.namespace };
  const scale = await client
    .patch(
      reference(Deployment, key),
      { merge: { spec: { replicas: 0 } } },
      { subresource: 'scale' },
    )
    .catch((error: unknown) => {
      if (!isNotFound(error)) throw error;
    });
  const selector = textAt(scale, ['status', 'selector']);

  // A free Lease is not enough, since a standby that is still up would take it.
  const runningPod = async (): Promise<string | undefined> => {
    if (!selector) return undefined;
    const { items } = await client.list(Pod, { namespace: key.namespace, selector });
    const pod = items.find(mayStillRun);
    return pod && `${nameOf(pod)} has not ended`;
  };
  const giveUpAt = performance.now() + LONGEST_WAIT_MS;
  for (;;) {
    const obstacle = (await runningPod()) ?? (await liveLeader(client, operator, where));
    if (!obstacle) return;
    if (performance.now() > giveUpAt)
      throw new Error(`Two minutes after stopping the Deployment ${keyText(key)}, ${obstacle}`);
    await pause(POLL_MS);
  }
}

function mayStillRun({ metadata: { deletionTimestamp }, status }: Pod): boolean {
  // On a dead node, a pod stays for ever after the end of its grace period.
  const isOverdue = deletionTimestamp !== undefined && Date.parse(deletionTimestamp) < Date.now();
  return !isOverdue && status?.phase !== 'Succeeded' && status?.phase !== 'Failed';
}
