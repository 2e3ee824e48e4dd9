// Faults over the users' last changes. No later change can hide a failure to recover from them.
import { pause } from '@deckhands/kit/internal';
import { waitFor } from '@deckhands/testkit';
import type { Rig } from '../rig.ts';

/** Keeps the operator from hearing what `finish` does. `backup` is from before the storm. */
type PartingFault = (rig: Rig, finish: () => Promise<void>, backup: string) => Promise<void>;

const LONGEST_HOLD_MS = 2000;

export const PARTING_FAULTS: Readonly<Record<string, PartingFault>> = {
  async 'the last changes lost to a 410'({ replicas }, finish) {
    const holds = replicas.map(({ proxy }) => proxy.holdEvents());
    const finished = finish();
    await Promise.race([finished, pause(LONGEST_HOLD_MS)]);
    for (const { proxy } of replicas) proxy.expireWatches().clear();
    for (const hold of holds) hold.clear();
    await finished;
  },

  async 'the last changes sent down dead watches'({ replicas }, finish) {
    for (const { proxy } of replicas) proxy.freezeConnections({ watch: true });
    await finish();
  },

  async 'the last changes made on a restored etcd'(rig, finish, backup) {
    const { replicas, cluster, history, isElection } = rig;
    const leader = await waitFor('a leader', rig.leader);
    const outages = replicas.map(({ proxy }) => proxy.refuseConnections());
    // The leader loses its Lease and starts afresh, so only the standby has a cache from before.
    const ban = leader.proxy.answer(isElection, { status: 503 });
    await history.through(() => cluster.restoreEtcd(backup));
    for (const outage of outages) outage.clear();
    await finish();
    await waitFor('the standby to lead', () => (rig.leader() ?? leader) !== leader);
    ban.clear();
  },
};
