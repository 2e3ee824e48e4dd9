// Faults that stop a process. Those of the leader wait for the worst moment.
import { pause } from '@deckhands/kit/internal';
import type { Replica } from '../replica.ts';
import type { Rig } from '../rig.ts';
import { THROTTLED, within, type Deck, type Fault } from './fault.ts';

const AMBUSH_MS = 1500;

/** What can happen to the leader. */
export const LEADER_FAULTS: Deck = {
  'SIGKILL just after a write': ofLeader(async (leader, { isWrite }) => {
    const hold = leader.proxy.holdReply(isWrite, { times: 1 });
    await within(AMBUSH_MS, () => hold.hits.length);
    await leader.end('SIGKILL');
    hold.clear();
  }),

  'SIGKILL with a write on its way': ofLeader(async (leader, { isWrite }) => {
    const hold = leader.proxy.holdRequest(isWrite, { times: 1 });
    await within(AMBUSH_MS, () => hold.hits.length);
    await leader.end('SIGKILL');
    // Less than the third of the Lease that the leader leaves for requests to land.
    await pause(700);
    hold.clear();
  }),

  'a leader frozen past its Lease': ofLeader(async (leader, rig) => {
    // So that it wakes with a write to repeat.
    const hold = leader.proxy.answer(rig.isWrite, THROTTLED);
    await within(AMBUSH_MS, () => hold.hits.length);
    await leader.freeze(async () => {
      hold.clear();
      await within(6000, () => (rig.leader() ?? leader) !== leader);
      await pause(700);
    });
  }),
};

/** What can happen to the API server. */
export const SERVER_FAULTS: Deck = {
  'an API server restart': ({ cluster }) => cluster.restartApiServer(),
  compaction: ({ cluster }) => cluster.compact(),
};

function ofLeader(strike: (leader: Replica, rig: Rig) => Promise<void>): Fault {
  return async (rig) => {
    await within(5000, rig.leader);
    const leader = rig.leader();
    return leader ? strike(leader, rig) : false;
  };
}
