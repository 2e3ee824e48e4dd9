import { mapEach } from '@deckhands/kit';
import { range } from '../inputs.ts';
import { median } from '../results.ts';
import type { Suite } from '../suite.ts';
import { cpuMs, peakMiB } from '../usage.ts';
import { bundleOf } from '../programs.ts';
import { BARE, staged, timed, timedAtRest, type Stage } from './stage.ts';
import { GUARD_CRDS, hubs, type Guarded, type Hubs } from './workloads/guards.ts';
import { crdsFor } from './workloads/workload.ts';

const OURS = 'hub-finalizer';
const AFTER_DRAIN = 'after the drain';
const AT_REST = 'after a last straggler';

/** Milliseconds until a target is seen to go. */
interface Release {
  /** From when its last dependent has gone. */
  readonly followed: number;
  /** From sending that dependent's delete, which is one round trip earlier. */
  readonly withDelete: number;
}

/** From a target's last dependent going to the target going, beside a write and a watch. */
export const drain: Suite = {
  name: 'drain',
  description: 'hub-finalizer beside a write and a watch, by dependents',
  sizes: [500, 5000],
  tinySize: 2,
  crds: () => crdsFor([OURS], GUARD_CRDS),
  run: staged(async (stage) => {
    const { client, cluster, size } = stage;
    const place = await hubs(stage);
    const roundTrip = await bareRoundTrip(stage, place);
    const operator = stage.start(bundleOf(OURS));
    const statusWrites = (): Promise<number> =>
      cluster.requestCount({ verb: 'PATCH', resource: 'deletionguards', subresource: 'status' });

    for (let repeat = 0; repeat < stage.repeats; repeat++) {
      // Until etcd compacts, a list walks every key deleted in its range, at about 0.3 ms for
      // 1,000. With a namespace of its own, a repeat pays for its own drain and not earlier ones.
      const home = await cluster.createNamespace();
      const draining = async (name: string, count: number): Promise<Guarded> =>
        held(stage, await place.createGuarded(name, count, home));

      const [stragglers, bare]: [Release[], number[]] = [[], []];
      for (const turn of range(Math.min(size, 30))) {
        const lone = await draining(`lone-${repeat}-${turn}`, 1);
        bare.push(await timedAtRest(roundTrip));
        await timedAtRest(async () => stragglers.push(await release(stage, lone)));
        await client.delete(lone.guard);
      }
      recordReleases(stage, AT_REST, stragglers, median(bare));

      const many = await draining(`many-${repeat}`, size);
      const [writesBefore, cpuBefore] = [await statusWrites(), cpuMs(operator)];
      const began = performance.now();
      await mapEach(many.addOns.slice(1), (addOn) => client.delete(addOn));
      recordReleases(stage, AFTER_DRAIN, [await release(stage, many)], median(bare));
      stage.record(OURS, 'CPU per dependent', (cpuMs(operator) - cpuBefore) / size, 'ms');
      stage.record(OURS, 'The drain', performance.now() - began, 'ms');
      stage.record(OURS, 'Status writes in it', (await statusWrites()) - writesBefore, 'count');
      await client.delete(many.guard);
    }
    stage.record(OURS, 'Peak memory', peakMiB(operator), 'MiB');
  }),
};

function recordReleases(
  stage: Stage,
  when: string,
  releases: readonly Release[],
  bareMs: number,
): void {
  for (const [metric, span] of [
    [`Release ${when}`, 'followed'],
    [`Last delete and release ${when}`, 'withDelete'],
  ] as const) {
    stage.record(OURS, metric, median(releases.map((each) => each[span])), 'ms');
    stage.record(BARE, metric, bareMs, 'ms');
  }
}

/** Deletes a target, and waits until it is held for all its dependents. */
async function held({ client }: Stage, guarded: Guarded): Promise<Guarded> {
  await guarded.reports('Guarded', guarded.addOns.length);
  await client.delete(guarded.hub);
  await guarded.reports('Draining', guarded.addOns.length);
  return guarded;
}

/** Deletes the last dependent, which has gone when the server answers, and waits for the target. */
async function release({ client }: Stage, guarded: Guarded): Promise<Release> {
  if (!guarded.isHeld()) throw new Error('The target went before its last dependent');
  const [withDelete, deleteMs] = await Promise.all([
    timed(() => guarded.released()),
    timed(() => mapEach(guarded.addOns.slice(0, 1), (last) => client.delete(last))),
  ]);
  return { followed: withDelete - deleteMs, withDelete };
}

/** Changes an object of the target's kind, and waits to see that in a watch. */
async function bareRoundTrip({ client }: Stage, place: Hubs): Promise<() => Promise<unknown>> {
  const object = await place.createHub('alone');
  let turns = 0;
  return () => {
    const turn = String(turns++);
    const isSeen = place.untilHubs(
      'the change to be seen',
      (objects) => objects.get('alone')?.metadata.labels?.turn === turn,
    );
    return Promise.all([
      isSeen,
      client.patch(object, { merge: { metadata: { labels: { turn } } } }),
    ]);
  };
}
