// What users, and the controllers of the parts, do.
import { controllerOf, kindOf, manifest, setCondition, type Key } from '@deckhands/kit';
import type { Play, Stage } from '../../scenario.ts';
import * as world from './objects.ts';
import {
  ClusterAggregate,
  ClusterOperator,
  PARTS,
  PLATFORM,
  RIVAL,
  SHOP,
  STEADY,
  type Part,
} from './objects.ts';
import {
  CYCLE,
  HOPELESS,
  NESTED,
  SETTINGS_ROLE,
  SETTINGS_SOURCE,
  SOUND,
  type Source,
} from './sources.ts';

/** A part's health outlasts an invariant's window, so that a stale view of it shows. */
const STEADY_FOR_MS = 2500;

/** The actions, and a way to make whatever is missing. */
export function actionsOn({
  user,
  random,
  history,
}: Stage): Pick<Play, 'actions' | 'finish'> & { restore: () => Promise<unknown> } {
  const changedAt = new Map<Part, number>();
  let version = 0;

  const aim = (key: Key, sources: readonly Source[]): Promise<unknown> =>
    user.apply(
      world.aggregateAt(
        key,
        sources.map(({ spec }) => spec),
        ++version,
      ),
      { force: true },
    );
  const anyAggregate = (): Key => random.pick([SHOP, PLATFORM, RIVAL]);
  const someSound = (): Source[] => random.shuffled(SOUND).slice(0, random.pick([1, 1, 2]));
  const upgrade = (): Promise<unknown> => aim(anyAggregate(), someSound());

  async function report(part: Part, pods: number): Promise<unknown> {
    changedAt.set(part, performance.now());
    const { metadata } = await user.apply(part, { force: true });
    const ready = { type: 'Ready', status: pods === 2, reason: 'Said' };
    const counts = {
      replicas: 2,
      updatedReplicas: 2,
      readyReplicas: pods,
      availableReplicas: pods,
    };
    const said =
      part.kind === world.DEPLOYMENT.kind ? counts : { conditions: setCondition([], ready) };
    const status = { ...said, observedGeneration: metadata.generation };
    return user.patch(part, { merge: { status } }, { subresource: 'status' });
  }

  /** Runs a change on a part that has been left alone for long enough. */
  const toAPart = (change: (part: Part) => Promise<unknown>) => async (): Promise<unknown> => {
    const since = performance.now() - STEADY_FOR_MS;
    const part = random.pick(PARTS.filter((each) => (changedAt.get(each) ?? 0) < since));
    if (!part) return upgrade();
    changedAt.set(part, performance.now());
    return change(part);
  };

  async function restore(): Promise<unknown> {
    const { now } = history;
    const orphans = now.list(ClusterOperator).filter((published) => {
      const owner = controllerOf(published);
      return owner && now.get(ClusterAggregate, owner)?.metadata.uid !== owner.uid;
    });
    const gone = [SHOP, STEADY, PLATFORM, RIVAL].filter((key) => !now.get(world.kindAt(key), key));
    return Promise.all([
      // There is no garbage collector.
      ...orphans.map((orphan) => user.delete(orphan)),
      ...PARTS.filter((part) => !now.get(kindOf(part), part.metadata)).map((part) =>
        report(part, 2),
      ),
      ...gone.map((key) => aim(key, key === STEADY ? [SETTINGS_SOURCE] : someSound())),
    ]);
  }

  const actions: Play['actions'] = {
    'a part fails': toAPart((part) => report(part, random.between(0, 1))),
    'a part recovers': toAPart((part) => report(part, 2)),
    'a part gets a spec that its controller has yet to see': toAPart((part) => {
      const field = part.kind === world.DEPLOYMENT.kind ? 'minReadySeconds' : 'timeout';
      const seconds = random.between(1, 500);
      return user.patch(part, {
        merge: { spec: { [field]: field === 'timeout' ? `${seconds}s` : seconds } },
      });
    }),
    'a part joins or leaves a selector': () => {
      const labels = { tier: random.pick([world.CORE.tier, null]) };
      return user.patch(random.pick(PARTS), { merge: { metadata: { labels } } });
    },
    'an aggregate gets new sources and a new version': upgrade,
    'an aggregate gets a hopeless source': () =>
      aim(anyAggregate(), [...someSound(), random.pick(HOPELESS)]),
    'aggregates are nested': () =>
      random.chance(0.8) ? aim(PLATFORM, [NESTED]) : aim(SHOP, [CYCLE]),
    'an aggregate is suspended': () => {
      const key = anyAggregate();
      return user.patch(
        { ...world.aggregateAt(key, [], 0), metadata: key },
        { merge: { spec: { suspend: random.chance(0.4) } } },
      );
    },
    'somebody else takes a name': async () => {
      const theirs = manifest(ClusterOperator, { metadata: RIVAL, spec: {} });
      await user.delete({ ...theirs, metadata: RIVAL });
      if (random.chance(0.5)) await user.create(theirs);
    },
    'what is missing is put back': restore,
    async recreate() {
      const key = anyAggregate();
      const part = random.pick(PARTS);
      if (random.chance(0.5)) return user.delete(part).then(() => user.create(part));
      await user.delete({ ...world.aggregateAt(key, [], 0), metadata: key });
      return aim(key, someSound());
    },
  };

  async function finish(): Promise<void> {
    await history.caughtUp();
    await restore();
    await Promise.all(PARTS.map((part) => report(part, 2)));
    await aim(PLATFORM, [NESTED, ...someSound()]);
    await aim(SHOP, SOUND);
    if (random.chance(0.5)) await report(random.pick(PARTS), random.between(0, 1));
    await user.delete(SETTINGS_ROLE);
  }

  return { actions, finish, restore };
}
