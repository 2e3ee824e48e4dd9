// Every reason for which a remediation that is due does not start.
import { listed, nameOf, scaled, timestamp, truncate } from '@deckhands/kit';
import { MAX_IN_FLIGHT } from '../api/names.ts';
import type { Observed } from '../observe/observe.ts';
import { whyNotItsTurn, type Claim } from './control-plane.ts';
import type { Hold, Start, Target } from './decision.ts';
import { rivalOn } from './lease.ts';
import { cooldownEnd, type Storm } from './threshold.ts';

/** What holds back every node of a check, if anything does. */
export function checkHold(
  { policy, platform, disabled, unanswered }: Observed,
  unhealthy: readonly Target[],
  isBelowMinimum: boolean,
  storm: Storm,
): Hold | undefined {
  const { pauseRequests, threshold, stormCooldownMs } = policy;
  if (disabled) return { reason: 'Disabled', why: `the check is disabled (${disabled.reason})` };
  if (pauseRequests.length > 0) {
    // Each waiting node's Event repeats this.
    return {
      reason: 'Paused',
      why: `the check is paused (${truncate(listed(pauseRequests), 512)})`,
      isPlanned: true,
    };
  }
  if (unanswered)
    return {
      reason: 'SafetyCheckUnanswered',
      why: `a safety check cannot be answered. ${unanswered}`,
    };
  if (platform.isUpgrading)
    return { reason: 'Upgrading', why: 'the cluster is being upgraded', isPlanned: true };
  // A hosted cluster shows an upgrade only on its nodes.
  const updating = unhealthy.find(({ node }) => node?.isUpdating);
  if (platform.isOpenShift && updating) {
    return { reason: 'Upgrading', why: `node ${updating.name} is being upgraded`, isPlanned: true };
  }
  if (isBelowMinimum) {
    return {
      reason: 'TooFewHealthy',
      why: `too few nodes are healthy for ${threshold.field} ${threshold.amount}`,
    };
  }
  if (storm.phase !== 'cooling') return undefined;
  const until = cooldownEnd(storm.since, stormCooldownMs);
  return { reason: 'StormCooldown', why: `a storm is cooling down until ${timestamp(until)}` };
}

/** What a node already has, lease or object, that rules out a start. */
export function rivalHold(
  { policy, leases, pendingCreates = [] }: Observed,
  { name, own, foreign }: Target,
  { address, after }: Start,
  now: number,
): Hold | undefined {
  const rival = rivalOn(leases?.get(name), policy.check, now);
  if (rival) {
    const { holder, until } = rival;
    return {
      reason: 'LeaseHeld',
      why: `its lease is held by ${holder} until ${timestamp(until)}`,
      until,
    };
  }
  const reason = 'OtherRemediation';
  const inTheWay = foreign.find(
    (object) => nameOf(object) === nameOf(address) || (!after && object.isAtWork),
  );
  if (inTheWay) return { reason, why: `${nameOf(inTheWay)} exists, and is not this check's` };
  if (own.some((object) => nameOf(object) === nameOf(address))) {
    return {
      reason,
      why: `${nameOf(address)} has the name that the next step needs; delete it to go on`,
    };
  }
  const pending = pendingCreates.find(({ node, check }) => node === name && check !== policy.check);
  if (pending) return { reason, why: `the check ${pending.check} is remediating it` };
  const known = new Set([address, ...own].map(nameOf));
  const unseen = pendingCreates.find(
    (each) => each.node === name && each.address && !known.has(nameOf(each.address)),
  )?.address;
  return unseen && { reason, why: `${nameOf(unseen)} may exist, since its create got no answer` };
}

/** Hands out what nodes compete for: places under the cap, and the control plane's one turn. */
export class Capacity {
  readonly #observed: Observed;
  readonly #claims: Claim[];
  readonly #inFlight: Set<string>;

  constructor(observed: Observed) {
    const claims = [...observed.remediations, ...(observed.pendingCreates ?? [])];
    const own = claims.filter(({ check }) => check === observed.policy.check);
    this.#observed = observed;
    this.#claims = claims.filter(({ isControlPlane }) => isControlPlane);
    this.#inFlight = new Set(own.map(({ node }) => node));
  }

  /** Takes a place for a node, or says what it waits for. */
  take({ node: { metadata, isControlPlane } }: Start): Hold | undefined {
    const { policy, nodes, unreadableKind } = this.#observed;
    const { maxInFlight = Infinity } = policy;
    const node = metadata.name;
    if (!this.#inFlight.has(node) && this.#inFlight.size >= scaled(maxInFlight, nodes.length)) {
      return {
        reason: 'MaxInFlight',
        why: `${MAX_IN_FLIGHT} is ${maxInFlight}, and has been reached`,
        isPlanned: true,
      };
    }
    if (isControlPlane) {
      const why = whyNotItsTurn(node, this.#claims, unreadableKind);
      if (why) return { reason: 'ControlPlaneTurn', why };
      this.#claims.push({ node, isControlPlane });
    }
    this.#inFlight.add(node);
    return undefined;
  }
}
