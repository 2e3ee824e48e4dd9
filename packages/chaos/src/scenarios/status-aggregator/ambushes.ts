// Races that chance would rarely set up.
import { reference } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import { waitFor } from '@deckhands/testkit';
import { STALE_MS, THROTTLED_UNTIL_STALE } from '../../faults/fault.ts';
import type { Play, Stage } from '../../scenario.ts';
import {
  API,
  ClusterAggregate,
  ClusterOperator,
  DNS,
  PLATFORM,
  RIVAL,
  SHOP,
  StatusAggregate,
} from './objects.ts';
import { CYCLE, single, SOUND, statusOf } from './sources.ts';
import type { Users } from './users.ts';

export function ambushesOf(users: Users, { user, history }: Stage): Play['ambushes'] {
  return {
    async 'a part fails while its watch is cut, and the next is slow to replay'(_, proxies) {
      const deployments = { path: '/deployments' };
      const ready = (moment = history.now): string =>
        statusOf(moment.get(StatusAggregate, SHOP), 'Ready');
      const outages = proxies.map((proxy) => proxy.answer(deployments, { status: 403 }));
      const delays = proxies.map((proxy) => proxy.delayFirstEvents(deployments, 500));
      for (const proxy of proxies) proxy.resetConnections(deployments);
      await waitFor('Ready to be Unknown', () => ready() === 'Unknown');
      const since = history.changes.length;
      await users.report(API, 0);
      for (const fault of outages) fault.clear();
      await waitFor('Ready to be False', () => ready() === 'False');
      if (history.changes.slice(since).some(({ after }) => ready(after) === 'True')) {
        throw new Error('Ready came back from Unknown to True, while a part was down');
      }
      for (const fault of delays) fault.clear();
      await users.report(API, 2);
    },

    async 'two parts fail unseen, one of them while a write is throttled'(_, proxies) {
      const faults = proxies.flatMap((proxy) => [
        proxy.holdEvents({ path: /\/(deployments|kustomizations)$/ }),
        proxy.answer(
          { method: 'PATCH', path: `/statusaggregates/${SHOP.name}/` },
          THROTTLED_UNTIL_STALE,
          {
            times: 1,
          },
        ),
      ]);
      await users.report(API, 0);
      await users.aim(SHOP, [single(DNS)]);
      await pause(200);
      await users.report(DNS, 0);
      await pause(STALE_MS - 200);
      await users.aim(PLATFORM, [single(API)]);
      await pause(500);
      for (const fault of faults) fault.clear();
      await users.report(API, 2);
    },

    async "an earlier leader's version is seen on the ClusterOperator first"(_, proxies) {
      const faults = proxies.map((proxy) => proxy.holdEvents({ path: '/clusterstatusaggregates' }));
      const version = await users.aim(RIVAL, SOUND);
      const name = 'operator';
      await users.setStatus(reference(ClusterAggregate, RIVAL), {
        versions: [{ name, value: version }],
      });
      await users.setStatus(reference(ClusterOperator, RIVAL), { versions: [{ name, version }] });
      await pause(300);
      for (const fault of faults) fault.clear();
    },

    async 'a healthy part goes behind a 410, and an aggregate comes to read itself'(_, proxies) {
      const faults = proxies.map((proxy) => proxy.holdEvents({ path: '/deployments' }));
      await Promise.all([user.delete(API), users.aim(SHOP, [CYCLE])]);
      for (const proxy of proxies) proxy.expireWatches({ path: '/deployments' }).clear();
      for (const fault of faults) fault.clear();
    },
  };
}
