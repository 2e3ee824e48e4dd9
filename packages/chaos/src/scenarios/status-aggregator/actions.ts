// What users, and the controllers of the parts, do.
import { manifest, reference, type Reference } from '@deckhands/kit';
import type { Play, Stage } from '../../scenario.ts';
import {
  BUSY,
  ClusterOperator,
  CORE,
  DEPLOYMENT,
  kindAt,
  PARTS,
  PLATFORM,
  RIVAL,
  SHOP,
  type Part,
} from './objects.ts';
import { CYCLE, HOPELESS, NESTED, SETTINGS_ROLE, SOUND, type Source } from './sources.ts';
import type { Users } from './users.ts';

/** A part's health outlasts an invariant's window, so that a stale view of it shows. */
const STEADY_FOR_MS = 2500;

export function actionsOf(
  users: Users,
  { user, random, history }: Stage,
): Pick<Play, 'actions' | 'finish'> {
  const changedAt = new Map<Part, number>();
  const someSound = (): Source[] => random.shuffled(SOUND).slice(0, random.pick([1, 1, 2]));
  const upgrade = (...more: Source[]): Promise<unknown> =>
    users.aim(random.pick(BUSY), [...someSound(), ...more]);
  const anyAggregate = (key = random.pick(BUSY)): Reference => reference(kindAt(key), key);

  const toAPart = (change: (part: Part) => Promise<unknown>) => (): Promise<unknown> => {
    const since = performance.now() - STEADY_FOR_MS;
    const part = random.pick(PARTS.filter((each) => (changedAt.get(each) ?? 0) < since));
    if (!part) return upgrade();
    changedAt.set(part, performance.now());
    return change(part);
  };

  const actions: Play['actions'] = {
    'a part fails': toAPart((part) => users.report(part, random.between(0, 1))),
    'a part recovers': toAPart((part) => users.report(part, 2)),
    'a part gets a spec that its controller has yet to see': toAPart((part) => {
      const seconds = random.between(1, 500);
      const spec =
        part.kind === DEPLOYMENT.kind ? { minReadySeconds: seconds } : { timeout: `${seconds}s` };
      return user.patch(part, { merge: { spec } });
    }),
    'a part joins or leaves a selector': () => {
      const labels = { tier: random.pick([CORE.tier, null]) };
      return user.patch(random.pick(PARTS), { merge: { metadata: { labels } } });
    },
    'an aggregate gets new sources and a new version': () => upgrade(),
    'an aggregate gets a hopeless source': () => upgrade(random.pick(HOPELESS)),
    'aggregates are nested': () =>
      random.chance(0.7) ? users.aim(PLATFORM, [NESTED]) : users.aim(SHOP, [CYCLE]),
    'an aggregate is suspended or resumed': () =>
      user.patch(anyAggregate(), { merge: { spec: { suspend: random.chance(0.4) } } }),
    'somebody else takes a name': async () => {
      await user.delete(reference(ClusterOperator, RIVAL));
      if (random.chance(0.5))
        await user.create(manifest(ClusterOperator, { metadata: RIVAL, spec: {} }));
    },
    'what is missing is put back': () => users.restore(),
    async recreate() {
      const part = random.pick(PARTS);
      if (random.chance(0.5)) return user.delete(part).then(() => user.create(part));
      const aggregate = anyAggregate();
      await user.delete(aggregate);
      return users.aim(aggregate.metadata, someSound());
    },
  };

  async function finish(): Promise<void> {
    await history.caughtUp();
    await users.restore();
    await Promise.all(PARTS.map((part) => users.report(part, 2)));
    await users.aim(PLATFORM, [NESTED, ...someSound()]);
    await users.aim(SHOP, SOUND);
    if (random.chance(0.5)) await users.report(random.pick(PARTS), random.between(0, 1));
    await user.delete(SETTINGS_ROLE);
  }

  return { actions, finish };
}
