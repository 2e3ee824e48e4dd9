// The steps that actions and ambushes are made of.
import { controllerOf, kindOf, setCondition, type Key, type Reference } from '@deckhands/kit';
import type { Stage } from '../../scenario.ts';
import * as world from './objects.ts';
import { ClusterAggregate, ClusterOperator, namespace, PARTS, type Part } from './objects.ts';
import { HOPELESS, SETTINGS_SOURCE, SOUND, type Source } from './sources.ts';

/** Users leave alone those with one source, so only the operator's own reads can move them. */
const FIRST_AGGREGATES: readonly [Key, readonly Source[]][] = [
  ...world.BUSY.map((key): [Key, readonly Source[]] => [key, SOUND]),
  ...[SETTINGS_SOURCE, ...HOPELESS].map((source): [Key, Source[]] => [
    { namespace, name: source.spec.name },
    [source],
  ]),
];

export class Users {
  readonly #stage: Stage;
  #version = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Gives an aggregate these sources and a higher version, which it returns. */
  async aim(key: Key, sources: readonly Source[]): Promise<string> {
    const version = String(++this.#version);
    const specs = sources.map(({ spec }) => spec);
    await this.#stage.user.apply(world.aggregateAt(key, specs, version), { force: true });
    return version;
  }

  /** Plays a part's controller. It is well with two pods. */
  async report(part: Part, pods: number): Promise<void> {
    const { metadata } = await this.#stage.user.apply(part, { force: true });
    const conditions = setCondition([], { type: 'Ready', status: pods === 2, reason: 'Said' });
    const counts = {
      replicas: 2,
      updatedReplicas: 2,
      readyReplicas: pods,
      availableReplicas: pods,
    };
    const said = part.kind === world.DEPLOYMENT.kind ? counts : { conditions };
    await this.setStatus(part, { ...said, observedGeneration: metadata.generation });
  }

  async setStatus(object: Reference, status: object): Promise<void> {
    await this.#stage.user.patch(object, { merge: { status } }, { subresource: 'status' });
  }

  /** Makes whatever is missing. */
  async restore(): Promise<void> {
    const { now } = this.#stage.history;
    const parts = PARTS.filter((part) => !now.get(kindOf(part), part.metadata));
    const aggregates = FIRST_AGGREGATES.filter(([key]) => !now.get(world.kindAt(key), key));
    await Promise.all([
      this.collectGarbage(),
      ...parts.map((part) => this.report(part, 2)),
      ...aggregates.map(([key, sources]) => this.aim(key, sources)),
    ]);
  }

  /** Plays the garbage collector, which would be slow to notice a reinstalled CRD. */
  async collectGarbage(): Promise<void> {
    const { user, history } = this.#stage;
    for (const published of history.now.list(ClusterOperator)) {
      const owner = controllerOf(published);
      const isOrphan =
        owner && history.now.get(ClusterAggregate, owner)?.metadata.uid !== owner.uid;
      if (isOrphan) await user.delete(published);
    }
  }
}
