// Faults between the replicas and the API server.
import { guessPlural, pause } from '@deckhands/kit/internal';
import type { Fault as Injected, FaultProxy, RequestMatcher } from '@deckhands/testkit';
import type { Random } from '../random.ts';
import type { Rig } from '../rig.ts';
import { THROTTLED, type Deck } from './fault.ts';

const NOISE = ['leases', 'customresourcedefinitions'];

/** What can happen to watches. */
export const WATCH_FAULTS: Deck = {
  // Never cleared: the operator has to notice by itself.
  'a silently dead watch': async (rig, random) => {
    const kind = oneKind(rig, random);
    const faults = rig.replicas.map(({ proxy }) => proxy.freezeConnections(kind));
    await pause(2000);
    return faults.some(({ hits }) => hits.length > 0);
  },
  'one kind seen late': (rig, random) => {
    const kind = oneKind(rig, random);
    return during(rig, random.between(3000, 4000), (proxy) => proxy.holdEvents(kind));
  },
  'delayed watches': (rig, random) => {
    const delay = random.between(500, 2500);
    return during(rig, 3500, (proxy) => proxy.delayEvents({}, delay));
  },
  'watches cut, and slow to replay': async (rig, random) => {
    const isWatch = { watch: true };
    await during(rig, random.between(500, 1500), (proxy) => {
      proxy.resetConnections(isWatch);
      return proxy.answer(isWatch, { status: 503 });
    });
    const delay = random.between(500, 1500);
    return during(rig, 2000, (proxy) => proxy.delayFirstEvents({}, delay));
  },
  'events lost to a 410': (rig, random) =>
    during(rig, random.between(800, 2000), (proxy) => {
      const held = proxy.holdEvents();
      return { hits: held.hits, clear: () => (proxy.expireWatches().clear(), held.clear()) };
    }),
};

/** What can happen to requests. */
export const REQUEST_FAULTS: Deck = {
  '429': (rig, random) => {
    const throttled = random.chance(0.7) ? rig.isWrite : some(0.7, rig, random);
    return during(rig, random.between(2000, 3000), (proxy) => proxy.answer(throttled, THROTTLED));
  },
  '5xx': (rig, random) => {
    const status = random.pick([500, 502, 503, 504]);
    const failing = some(random.pick([0.3, 0.6, 0.9]), rig, random);
    return during(rig, random.between(1500, 2500), (proxy) => proxy.answer(failing, { status }));
  },
  'lost replies': (rig, random) =>
    during(rig, 2500, (proxy) =>
      proxy.loseReply(
        (request) => request.method !== 'GET' && random.chance(rig.isWrite(request) ? 0.6 : 0.2),
      ),
    ),
};

/** Injects a fault for both replicas, and says whether it hit anything. */
async function during(
  { replicas }: Rig,
  milliseconds: number,
  inject: (proxy: FaultProxy) => Injected,
): Promise<boolean> {
  const faults = replicas.map(({ proxy }) => inject(proxy));
  await pause(milliseconds);
  for (const fault of faults) fault.clear();
  return faults.some(({ hits }) => hits.length > 0);
}

/** A share of the requests. The Lease is spared, or the leader would just stand down. */
function some(share: number, { isElection }: Rig, random: Random): RequestMatcher {
  return (request) => !isElection(request) && random.chance(share);
}

/** The watches of one kind, so that its cache falls behind the others. Busy kinds are likelier. */
function oneKind({ replicas, history, note }: Rig, random: Random): RequestMatcher {
  const watches = replicas.flatMap(({ proxy }) => proxy.matching({ watch: true }));
  const watched = new Set(watches.map(({ path }) => path.split('/').at(-1)));
  const changed = history.changes.map(({ object }) => guessPlural(object.kind));
  const plural = random.pick(changed.filter((each) => watched.has(each) && !NOISE.includes(each)));
  note(`The kind is ${plural}`);
  return ({ watch, path }) => watch && path.endsWith(`/${plural}`);
}
