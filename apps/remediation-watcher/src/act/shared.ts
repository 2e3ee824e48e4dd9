import { kindOf, settleEach, type Kind, type Reads } from '@deckhands/kit';
import type { Claim } from '../decide/control-plane.ts';
import { observe, type Observed, type Remembered, type Settings } from '../observe/observe.ts';
import { isSettled, type PendingCreate } from '../observe/pending-creates.ts';
import type { Policy } from '../observe/policy.ts';
import type { SeenNode } from '../observe/views.ts';

/** What all checks in one process have in common. */
export class Shared implements Remembered {
  readonly settings: Settings;
  kindsInUse: readonly Kind[] = [];
  pendingCreates: readonly PendingCreate[] | undefined;
  /** The control-plane starts that are under way, which no list can show yet. */
  readonly starting = new Set<Claim>();

  constructor(settings: Settings) {
    this.settings = settings;
  }

  /** Observes for a check, and keeps what that has taught. */
  async observe(reads: Reads, policy: Policy, nodes?: readonly SeenNode[]): Promise<Observed> {
    const observed = await observe(reads, policy, this.settings, this, nodes);
    this.pendingCreates ??= observed.pendingCreates;
    this.kindsInUse = observed.kindsInUse;
    return observed;
  }

  /** Drops each pending create that has settled. A read that fails leaves it, and has the run tried again. */
  async settlePendingCreates(reads: Reads): Promise<void> {
    await settleEach(this.pendingCreates ?? [], async (create) => {
      // Its object must be seen when it lands, even if no check names that kind any more.
      if (create.address) this.kindsInUse = [...this.kindsInUse, kindOf(create.address)];
      if (!(await isSettled(reads, create))) return;
      this.pendingCreates = this.pendingCreates?.filter((each) => each !== create);
    });
  }
}
