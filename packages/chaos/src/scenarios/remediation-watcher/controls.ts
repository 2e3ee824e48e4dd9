// The changes from which actions and ambushes are made.
import { kindOf, manifest, reference, type Identity, type JsonObject } from '@deckhands/kit';
import { microTimestamp } from '@deckhands/kit/internal';
import { Lease, Node } from '@deckhands/kit/kinds';
import type { Stage } from '../../scenario.ts';
import { Check, inventory, isIll, LEASES, readiness } from './objects.ts';

/** An administrator's hands. */
export class Controls {
  readonly #stage: Stage;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  /** Creates whatever is missing. */
  async restock(): Promise<void> {
    const { user, history } = this.#stage;
    const missing = inventory().filter(
      (object) => !history.now.get(kindOf(object), { name: '', ...object.metadata }),
    );
    await Promise.all(missing.map((object) => user.create(object)));
  }

  async setReady(nodes: readonly string[], isReady: boolean, agoMs?: number): Promise<void> {
    const merge = { status: readiness(isReady, agoMs) };
    // As with a kubelet, a status that stays keeps its time.
    await this.#stage.history.caughtUp();
    const changing = nodes.filter((name) => {
      const node = this.#stage.history.now.get(Node, { name });
      return !node || isIll(node) === isReady;
    });
    await Promise.all(
      changing.map((name) =>
        this.#stage.user.patch(reference(Node, { name }), { merge }, { subresource: 'status' }),
      ),
    );
  }

  async label(name: string, labels: JsonObject): Promise<void> {
    await this.#stage.user.patch(reference(Node, { name }), { merge: { metadata: { labels } } });
  }

  async setPaused(checks: readonly string[], isPaused: boolean): Promise<void> {
    const merge = { spec: { pauseRequests: isPaused ? ['maintenance'] : null } };
    await Promise.all(
      checks.map((name) => this.#stage.user.patch(reference(Check, { name }), { merge })),
    );
  }

  /** Takes a node's lease for maintenance. The server refuses if it has one already. */
  lease(node: string, leaseDurationSeconds: number): Promise<Identity> {
    const metadata = { namespace: LEASES, name: `node-${node}` };
    const spec = {
      holderIdentity: 'maintenance',
      leaseDurationSeconds,
      renewTime: microTimestamp(Date.now()),
    };
    return this.#stage.user.create(manifest(Lease, { metadata, spec }));
  }
}
