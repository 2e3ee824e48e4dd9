// A create that got no answer may still land, so until it no longer can, its object counts as existing.
import { isNotInstalled, kindOf, nameOf, settleEach, type Reads } from '@deckhands/kit';
import type { Claim } from './control-plane.ts';
import { checkHolding, type NodeLease } from './lease.ts';
import type { Address } from './templates.ts';
import { Nodes, type Remediation } from './views.ts';

/** A remediation object that may exist. */
export interface Doubt extends Claim {
  readonly check: string;
  /** Unknown if an earlier leader sent the create. */
  readonly address?: Address;
  /** When the server can no longer be working on the request, so that absence proves something. */
  readonly settlesAt: number;
}

/** A pass's deadline, and so the longest time from taking a node's lease to sending its create. */
export const LONGEST_PASS_MS = 120_000;

/** The doubts of all checks. */
export class Doubts {
  readonly #open = new Map<string, Doubt>();
  readonly #longestRequestMs: number;
  #hasInherited = false;

  constructor(longestRequestMs: number) {
    this.#longestRequestMs = longestRequestMs;
  }

  get all(): Doubt[] {
    return [...this.#open.values()];
  }

  /** Notes an object that the cache may not show. With `mayYetLand`, nor may the server. */
  add(claim: Omit<Doubt, 'settlesAt'> & { address: Address }, mayYetLand: boolean): void {
    const key = nameOf(claim.address);
    const settlesAt = Date.now() + (mayYetLand ? this.#longestRequestMs : 0);
    if (settlesAt >= (this.#open.get(key)?.settlesAt ?? 0)) {
      this.#open.set(key, { ...claim, settlesAt });
    }
  }

  /**
   * Takes on an earlier leader's doubts, once. Every create follows a write to the node's lease, so
   * a fresh lease with no object is the trace of one that may be on its way.
   */
  inherit(ctx: Reads, leases: ReadonlyMap<string, NodeLease>, seen: readonly Remediation[]): void {
    if (this.#hasInherited) return;
    const now = Date.now();
    const started = new Set(seen.map(({ check, node }) => `${check}/${node}`));
    for (const [node, lease] of leases) {
      const check = checkHolding(lease);
      const sentBy = Math.min(now, Date.parse(lease.spec?.renewTime ?? '') + LONGEST_PASS_MS);
      const settlesAt = sentBy + this.#longestRequestMs;
      if (check && settlesAt > now && !started.has(`${check}/${node}`)) {
        const isControlPlane = ctx.get(Nodes, node)?.isControlPlane ?? false;
        this.#open.set(nameOf(lease), { check, node, isControlPlane, settlesAt });
      }
    }
    this.#hasInherited = true;
  }

  /** Drops each doubt that can no longer land, and whose object the cache has. */
  settleSeen(seen: readonly Remediation[]): void {
    if (this.#open.size === 0) return;
    const names = new Set(seen.map(nameOf));
    for (const [key] of this.#ripe()) if (names.has(key)) this.#open.delete(key);
  }

  /** Drops each doubt that can no longer land, and whose object a live read does not find. */
  async settleAbsent(ctx: Reads): Promise<void> {
    // A read that fails leaves its doubt in place, and the kit runs the pass again.
    await settleEach(this.#ripe(), async ([key, doubt]) => {
      const { address } = doubt;
      const found =
        address && (await ctx.attempt(() => ctx.live.get(kindOf(address), address.metadata)));
      if ((!found || isNotInstalled(found)) && this.#open.get(key) === doubt) {
        this.#open.delete(key);
      }
    });
  }

  #ripe(): [string, Doubt][] {
    return [...this.#open].filter(([, { settlesAt }]) => settlesAt <= Date.now());
  }
}
