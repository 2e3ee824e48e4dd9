// The single steps that users and CAPA take. Each tolerates a missing AWSCluster.
import {
  edit,
  isTerminating,
  listAt,
  removeFinalizer,
  setCondition,
  setValueAt,
  textAt,
  type AnyObject,
  type Client,
  type Edit,
} from '@deckhands/kit';
import { PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import * as world from './objects.ts';
import type { Site } from './objects.ts';

export const PAUSE = ['metadata', 'annotations', PAUSED_ANNOTATION];
export const ESCAPE = ['metadata', 'annotations', world.ESCAPE];
export const LABEL = ['metadata', 'labels', world.OPT_IN];
const CONDITIONS = ['status', 'conditions'];

export class Users {
  readonly client: Client;

  constructor(client: Client) {
    this.client = client;
  }

  get(site: Site): Promise<AnyObject | undefined> {
    return this.client.get(world.AWSCluster, world.keyOf(site));
  }

  put(site: Site, path: readonly string[], value: unknown): Promise<void> {
    return this.#change(site, (draft) => setValueAt(draft, path, value));
  }

  async remove(site: Site): Promise<void> {
    const object = await this.get(site);
    if (!object || isTerminating(object)) return;
    await this.client.delete(object);
    if (!site.isExternal) await this.#change(site, capaSaysDeleting);
  }

  async finishCapa(site: Site): Promise<void> {
    await this.remove(site);
    await this.#change(site, (draft) => removeFinalizer(draft, world.CAPA_FINALIZER));
  }

  async recreate(site: Site): Promise<void> {
    await this.remove(site);
    await this.put(site, ['metadata', 'finalizers'], []);
    await this.client.create(world.awsClusterAt(site));
  }

  misdirect(): Promise<unknown> {
    return this.client.apply(world.identityIn(world.ACCOUNTS.wrong, 'wandering'));
  }

  /** Ends every pause, opt-out and misdirection, and puts back what a CRD's removal took. */
  restore(): Promise<unknown> {
    const restored = world.SITES.map((site) =>
      this.#change(site, (draft) => {
        setValueAt(draft, LABEL, 'true');
        for (const path of [PAUSE, ESCAPE]) setValueAt(draft, path, undefined);
      }),
    );
    return Promise.all([...restored, ...world.SURROUNDINGS.map((each) => this.client.apply(each))]);
  }

  async #change(site: Site, how: Edit<AnyObject>): Promise<void> {
    const object = await this.get(site);
    if (object) await edit(this.client, object, how);
  }
}

function capaSaysDeleting(draft: AnyObject): void {
  const type = world.READY;
  const update = { type, status: false, reason: 'Deleting', severity: 'Info' } as const;
  const others = listAt(draft, CONDITIONS).filter((each) => textAt(each, ['type']) !== type);
  setValueAt(draft, CONDITIONS, [...others, ...setCondition([], update, { dialect: 'severity' })]);
}
