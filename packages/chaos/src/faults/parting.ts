// Faults over the users' last changes. No later change can hide a failure to recover from them.
import { pause } from '@deckhands/kit';
import type { Rig } from '../rig.ts';

/** Keeps the operator from hearing what `finish` does. */
type PartingFault = (rig: Rig, finish: () => Promise<void>) => Promise<void>;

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
};
