// The races that each safeguard is there for.
import { isTerminating, listAt } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import { Node, Pod } from '@deckhands/kit/kinds';
import type { ProxiedRequest } from '@deckhands/testkit';
import { STALE_MS, THROTTLED_UNTIL_STALE, within } from '../../faults/fault.ts';
import type { Play, Stage } from '../../scenario.ts';
import type { Controls } from './controls.ts';
import { replaceMachines } from './node-actions.ts';
import { Check, CHECK_NAMES, Fence, MACHINES, NODES, Reboot, remediationsIn } from './objects.ts';

const PATIENCE_MS = 3000;
/** A refusal, a second step, a cordon and an eviction come one after another. */
const DRAIN_PATIENCE_MS = 15_000;

const isRemediation = ({ path }: ProxiedRequest): boolean =>
  [Reboot, Fence].some(({ plural }) => path.endsWith(`/${plural}`));
const isStart = (request: ProxiedRequest): boolean =>
  request.method === 'POST' && isRemediation(request);

/** Each ends with every node healthy. */
export function ambushesOf(stage: Stage, hands: Controls): Play['ambushes'] {
  const { user, history } = stage;
  const untilListed = (count: number): Promise<boolean> => {
    const entries = (): unknown[] =>
      history.now.list(Check).flatMap((check) => listAt(check, ['status', 'unhealthyNodes']));
    return within(PATIENCE_MS, () => entries().length >= count);
  };
  const untilStarted = (count: number): Promise<boolean> =>
    within(PATIENCE_MS, () => remediationsIn(history.now).length >= count);

  return {
    async 'all checks start at once, and hear nothing of their creates'(_, proxies) {
      await hands.setPaused(CHECK_NAMES, true);
      await hands.setReady(['cp1', 'cp3', 'w3', 'w4', 'w5'], false);
      await untilListed(5);
      const faults = proxies.flatMap((proxy) => [
        proxy.holdEvents(isRemediation),
        proxy.loseReply(isStart),
      ]);
      await hands.setPaused(CHECK_NAMES, false);
      await untilStarted(3);
      await pause(350);
      for (const fault of faults) fault.clear();
      await hands.setReady(NODES, true);
    },

    async 'three starts and a removal become wrong, while the cache is behind'(_, proxies) {
      const waiting = ['w3', 'cp1', 'cp3'];
      const leases = await Promise.all(waiting.map((node) => hands.lease(node, 60)));
      // Two checks compete for w2.
      await hands.setReady([...waiting, 'w2'], false);
      await Promise.all([untilListed(5), untilStarted(1)]);
      const faults = proxies.flatMap((proxy) => [
        proxy.delayEvents({ path: '/nodes' }, STALE_MS + 300),
        proxy.holdEvents({ path: Check.plural }),
      ]);
      await hands.setReady(['w2', 'cp3'], true);
      await Promise.all([hands.setPaused(['east'], true), pause(50)]);
      await hands.setReady(['w2', 'w4', 'w5'], false);
      await pause(STALE_MS);
      await Promise.all(leases.map((lease) => user.delete(lease)));
      await pause(450);
      for (const fault of faults) fault.clear();
      await hands.setReady(NODES, true);
      await hands.setPaused(['east'], false);
    },

    async 'one machine is deleted, and another recovers while its eviction is throttled'(
      _,
      proxies,
    ) {
      const faults = proxies.map((proxy) =>
        proxy.answer({ path: '/web-m2/eviction' }, THROTTLED_UNTIL_STALE),
      );
      await hands.setReady(MACHINES.slice(0, 2), false);
      await within(DRAIN_PATIENCE_MS, () => faults.some(({ hits }) => hits.length > 0));
      await hands.setReady(['m2'], true);
      await hands.setReady(['m3'], false);
      await pause(STALE_MS);
      for (const fault of faults) fault.clear();
      const isEvicted = (): boolean =>
        history.now.list(Pod).some((pod) => pod.metadata.name === 'web-m3' && isTerminating(pod));
      await within(
        DRAIN_PATIENCE_MS,
        () => isEvicted() && history.now.list(Node).some(isTerminating),
      );
      await replaceMachines(stage, hands);
      await hands.setReady(NODES, true);
    },

    async 'a node recovers while its start is throttled'(_, proxies) {
      const faults = proxies.map((proxy) => proxy.answer(isStart, THROTTLED_UNTIL_STALE));
      await hands.setReady(['w3'], false);
      await within(PATIENCE_MS, () => faults.some(({ hits }) => hits.length > 0));
      await hands.setReady(['w3'], true);
      for (const fault of faults) fault.clear();
    },
  };
}
