// The races that the live reads and the preconditions are there for. Each has a hub of its own.
import { reference, type Reference } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import type { Fault, FaultProxy } from '@deckhands/testkit';
import { STALE_MS, within } from '../../faults/fault.ts';
import type { Play, Stage } from '../../scenario.ts';
import {
  Config,
  dependentFor,
  EXEMPTIONS,
  Guard,
  guardFor,
  Hub,
  hubFor,
  NAMESPACE,
} from './objects.ts';
import { deleteSecret } from './secret.ts';

/** What the ambushes begin with. */
export const FIRST_OBJECTS = [
  guardFor('drain', false),
  guardFor('wait', true),
  guardFor('deny', true),
  // A write by another guard would end a race early.
  hubFor('east', ['drain', 'wait', 'deny']),
  hubFor('west', ['drain', 'wait']),
  hubFor('north', ['drain', 'wait', 'deny']),
  hubFor('south', ['drain', 'deny']),
  dependentFor('west', 'awaited', true),
  dependentFor('north', 'awaited', true),
  dependentFor('north', 'last', true),
  dependentFor('south', 'first', false),
];

const HUBS_PATH = { path: '/internalhubcomponents' };
/** Time for a wrong write to be made. */
const CHANCE_MS = 300;

/** Plays a race while each proxy has these faults. */
async function under(
  proxies: readonly FaultProxy[],
  inject: (proxy: FaultProxy) => Fault[],
  race: (hasHit: () => boolean) => Promise<unknown>,
): Promise<void> {
  const faults = proxies.flatMap(inject);
  await race(() => faults.some(({ hits }) => hits.some(({ watch }) => !watch)));
  await pause(CHANCE_MS);
  for (const fault of faults) fault.clear();
}

/** They are played in this order. */
export function ambushesOf(stage: Stage): Play['ambushes'] {
  const { user } = stage;
  const hub = (name: string): Reference => reference(Hub, { name, namespace: NAMESPACE });
  return {
    // It comes first, since any status write would bring the edit into the cache.
    'an edit of a guard that the cache has not seen': (_, proxies) =>
      under(
        proxies,
        (proxy) => [proxy.holdEvents({ path: '/deletionguards' })],
        async () => {
          await user.apply(guardFor('drain', true), { force: true });
          await user.delete(hub('west'));
          await user.delete(hub('north'));
        },
      ),

    'a dependent that the cache has not seen': (random, proxies) => {
      const isRefused = random.chance(0.5);
      const list = { path: '/configmaps', watch: false };
      return under(
        proxies,
        (proxy) => [
          proxy.holdEvents({ path: '/configmaps' }),
          ...(isRefused ? [proxy.answer(list, { status: 403 })] : []),
        ],
        async () => {
          await user.create(dependentFor('east', 'first', false));
          await user.delete(hub('east'));
        },
      );
    },

    "a Secret's user that the cache has not seen": (_, proxies) =>
      under(
        proxies,
        (proxy) => [proxy.holdEvents({ path: '/serviceaccounts' })],
        () => deleteSecret(stage, true),
      ),

    'an exemption, and a mark of its own, that the cache has not seen': (_, proxies) =>
      under(
        proxies,
        (proxy) => [
          proxy.holdEvents(HUBS_PATH),
          proxy.loseReply({ ...HUBS_PATH, method: 'PATCH' }),
        ],
        async (hasMarked) => {
          const annotations = { [EXEMPTIONS[0]]: 'true' };
          await user.patch(hub('north'), { merge: { metadata: { annotations } } });
          const aged = pause(STALE_MS);
          await user.create(dependentFor('south', 'awaited', false));
          await within(STALE_MS, hasMarked);
          await user.delete(reference(Guard, { name: 'deny' }));
          await aged;
          await user.create(dependentFor('north', 'first', false));
        },
      ),

    'a dependent that leaves while its delete is on its way': (_, proxies) =>
      under(
        proxies,
        (proxy) => [proxy.holdRequest({ method: 'DELETE' })],
        async (isOnItsWay) => {
          await user.delete(hub('south'));
          await within(STALE_MS, isOnItsWay);
          const first = reference(Config, { name: 'south-first', namespace: NAMESPACE });
          await user.patch(first, { merge: { metadata: { labels: { role: 'spare' } } } });
        },
      ),
  };
}
