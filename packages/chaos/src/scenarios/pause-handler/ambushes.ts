import { setValueAt } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import { waitFor } from '@deckhands/testkit';
import { STALE_MS } from '../../faults/fault.ts';
import type { Play, Stage } from '../../scenario.ts';
import { CHOICE, clusterA, freeze, named, PAUSED, TARGETS } from './objects.ts';
import { unsettled } from './unsettled.ts';
import type { Users } from './users.ts';

const REACTION_MS = 400;
const [apps] = TARGETS;

/** Changes that the operator must not act on until its caches have caught up. */
export function ambushes({ user, history }: Stage, users: Users): NonNullable<Play['ambushes']> {
  const settled = async (): Promise<void> => {
    await history.caughtUp();
    await waitFor('the operator to settle', () => unsettled(history.now).length === 0);
  };
  return {
    'policies change, over a Cluster and a target that changed unseen': async (_, proxies) => {
      await users.set(named, PAUSED, true);
      await Promise.all([users.set(clusterA, PAUSED, false), users.set(apps, CHOICE, undefined)]);
      await settled();
      const lags = proxies.map((proxy) =>
        proxy.holdEvents({ path: /\/(clusters|kustomizations)$/ }),
      );
      await Promise.all([users.set(clusterA, PAUSED, true), users.set(apps, CHOICE, 'yes')]);
      await pause(STALE_MS);
      await users.set(freeze, PAUSED, true);
      await users.put(named, (draft) => {
        setValueAt(draft, PAUSED, false);
        setValueAt(draft, ['spec', 'targets'], freeze.spec.targets);
      });
      await pause(REACTION_MS);
      for (const lag of lags) lag.clear();
    },

    'a policy is deleted, with holds that it does not know of': async (_, proxies) => {
      await users.set(freeze, PAUSED, false);
      await settled();
      const faults = proxies.flatMap((proxy) => [
        proxy.holdEvents({ path: '/kustomizations' }),
        proxy.loseReply({ method: 'PATCH', path: '/kustomizations/' }),
      ]);
      await users.set(freeze, PAUSED, true);
      await pause(REACTION_MS / 2);
      await user.delete(freeze);
      await pause(REACTION_MS);
      for (const fault of faults) fault.clear();
    },
  };
}
