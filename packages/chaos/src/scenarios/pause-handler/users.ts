import {
  edit,
  kindOf,
  setAnnotation,
  setValueAt,
  valueAt,
  type AnyObject,
  type Edit,
} from '@deckhands/kit';
import type { Stage } from '../../scenario.ts';
import { PAUSED, SAVED, setSwitch, sharedWithCapz, switchOf, type Blueprint } from './objects.ts';
import { annotationOf, clusterOf, holdersOf, switchValue } from './oracle.ts';

/** The writes of people, and of CAPZ. Each first makes its object if that is missing. */
export class Users {
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  async put(blueprint: Blueprint, change: Edit<AnyObject> = () => {}): Promise<void> {
    const { user } = this.#stage;
    const get = (): Promise<AnyObject | undefined> =>
      user.get(kindOf(blueprint), blueprint.metadata);
    const live = (await get()) ?? (await user.create(blueprint).then(get));
    if (live) await edit(user, live, change);
  }

  set(blueprint: Blueprint, path: readonly string[], value: unknown): Promise<void> {
    return this.put(blueprint, (draft) => setValueAt(draft, path, value));
  }

  editSwitch(target: Blueprint): Promise<void> {
    return this.put(target, (draft) => {
      const { running, paused } = switchOf(draft);
      // Pausing what is already held cannot be detected.
      const values = holdersOf(draft).length > 0 ? running : [...running, paused];
      setSwitch(draft, this.#stage.random.pick(values));
    });
  }

  reconcileAsCapz(): Promise<void> {
    return this.put(sharedWithCapz, (draft) => {
      const cluster = clusterOf('a', this.#stage.history.now);
      const [saved, { path, paused }] = [annotationOf(draft, SAVED), switchOf(draft)];
      const pauses = valueAt(cluster, PAUSED) === true;
      if (!cluster || pauses === (saved !== undefined)) return;
      setAnnotation(draft, SAVED, pauses ? String(switchValue(draft)) : undefined);
      setValueAt(draft, path, pauses ? paused : saved);
    });
  }
}
