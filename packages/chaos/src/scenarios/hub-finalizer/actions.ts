import { isTerminating, reference, type AnyObject } from '@deckhands/kit';
import type { Play, Stage } from '../../scenario.ts';
import { holds } from './manual.ts';
import {
  AddOn,
  Config,
  dependentFor,
  EXEMPTIONS,
  Guard,
  guardFor,
  GUARDS,
  Hub,
  hubFor,
  HUBS,
  ROLES,
} from './objects.ts';
import { deleteSecret } from './secret.ts';

/** What users do. Most actions make two changes at once, to race a cache that is behind. */
export function usersOf(stage: Stage): Pick<Play, 'actions' | 'finish'> {
  const { user, random, history } = stage;
  const hubs = (): AnyObject[] => history.now.list(Hub);
  const dependentsOf = (hub: AnyObject): AnyObject[] =>
    [...history.now.list(AddOn), ...history.now.list(Config)].filter(
      ({ metadata }) => metadata.labels?.hub === hub.metadata.name,
    );
  const change = (object: AnyObject, metadata: Record<string, unknown>): Promise<unknown> =>
    user.patch(object, { merge: { metadata } });
  const add = (hub: AnyObject, role: string): Promise<unknown> => {
    // The first add-on after its CRD's return takes two seconds.
    const isAddOn = random.chance(history.now.list(AddOn).length > 0 ? 0.5 : 0.05);
    return user.apply(dependentFor(hub.metadata.name, role, isAddOn), { force: true });
  };
  const writeGuard = (name: (typeof GUARDS)[number], isStrict: boolean): Promise<unknown> =>
    user.apply(guardFor(name, isStrict), { force: true });
  const deleteGuard = (name: string): Promise<unknown> => user.delete(reference(Guard, { name }));
  // One that is not held would just go, and prove nothing.
  const deleteHub = async (hub: AnyObject): Promise<unknown> =>
    (holds('drain', hub) || random.chance(0.2)) && user.delete(hub);

  async function restore(): Promise<void> {
    for (const name of GUARDS) if (!history.now.get(Guard, { name })) await writeGuard(name, true);
    for (const name of HUBS.filter((each) => !hubs().some((hub) => hub.metadata.name === each))) {
      await user.create(
        hubFor(
          name,
          GUARDS.filter(() => random.chance(0.85)),
        ),
      );
    }
  }
  /** Removes what deleted hubs wait for. What a guard would delete is mostly left to it. */
  async function unblock(): Promise<void> {
    for (const object of hubs().filter(isTerminating).flatMap(dependentsOf)) {
      if (object.metadata.labels?.role === 'awaited' || random.chance(0.2))
        await user.delete(object);
    }
  }
  const onHub = (work: (hub: AnyObject) => Promise<unknown>) => async (): Promise<unknown> => {
    if (random.chance(0.3)) await unblock();
    await restore();
    const hub = random.pick(hubs());
    return hub && work(hub);
  };

  return {
    actions: {
      recreate: onHub((hub) => deleteHub(hub).then(unblock).then(restore)),
      'add a dependent': onHub((hub) => add(hub, random.pick(ROLES))),
      'add two waves, and delete their hub': onHub(async (hub) => {
        await add(hub, 'last');
        await add(hub, random.pick(['first', 'awaited']));
        await deleteHub(hub);
      }),
      'relabel a dependent': onHub(async (hub) => {
        const object = random.pick(dependentsOf(hub));
        const labels = random.pick([{ role: random.pick(ROLES) }, { hub: random.pick(HUBS) }]);
        return object && change(object, { labels });
      }),
      'select or deselect a hub, and add to it': onHub(async (hub) => {
        await change(hub, { labels: { [random.pick(GUARDS)]: random.pick(['yes', null]) } });
        await add(hub, 'first');
      }),
      'exempt a hub or stop, and add to it': onHub(async (hub) => {
        const chosen = random.chance(0.5) && random.pick(EXEMPTIONS);
        const annotations = EXEMPTIONS.map((key) => [key, key === chosen ? 'true' : null]);
        await change(hub, { annotations: Object.fromEntries(annotations) });
        await add(hub, 'first');
      }),
      'edit a guard, and delete a hub': onHub(async (hub) => {
        await writeGuard(random.pick(['drain', ...GUARDS]), random.chance(0.6));
        await add(hub, random.pick(['last', 'awaited']));
        await deleteHub(hub);
      }),
      'use a Secret or stop, and delete it': () => deleteSecret(stage, random.chance(0.5)),
      'delete a guard': onHub(async () => {
        if (random.chance(0.5)) await deleteGuard(random.pick(GUARDS));
      }),
    },

    /** Leaves a guard to undo, and each hub with two waves to delete. */
    async finish() {
      await restore();
      await writeGuard('drain', true);
      await deleteGuard('deny');
      await deleteSecret(stage, false);
      for (const hub of hubs()) {
        for (const role of ['first', 'last']) await add(hub, role);
        await deleteHub(hub);
      }
      await history.caughtUp();
      await unblock();
    },
  };
}
