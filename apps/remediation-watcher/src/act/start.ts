// Starts a step: takes the lease, ends the step before, and creates the remediation object.
import {
  isAlreadyExists,
  messageOf,
  nameOf,
  setAnnotation,
  timestamp,
  Unconfirmed,
  type Identity,
  type Premise,
} from '@deckhands/kit';
import { parseKey, unlessNotInstalled } from '@deckhands/kit/internal';
import { TIMED_OUT } from '../api/names.ts';
import { whyNotItsTurn } from '../decide/control-plane.ts';
import type { Start } from '../decide/decision.ts';
import { Machine } from '../observe/openshift.ts';
import { isName } from '../observe/untrusted.ts';
import { holdLease } from './lease.ts';
import { Postponed } from './outcome.ts';
import { etcdCanSpare, isItsTurn, isUnhealthy, type Run } from './premises.ts';
import { remediationObject, withoutValues } from './remediation-object.ts';

/** Creates a step's remediation object, or throws. */
export async function start(run: Run, action: Start): Promise<void> {
  const { shared } = run;
  if (!action.node.isControlPlane) return begin(run, action, []);
  // No read shows a create that has yet to be sent, so checks must tell each other.
  const claim = { node: action.node.metadata.name, isControlPlane: true };
  const why = whyNotItsTurn(claim.node, [...shared.starting]);
  if (why) throw new Postponed(why);
  shared.starting.add(claim);
  try {
    const quorum = action.after ? [] : [etcdCanSpare(run, action)];
    await begin(run, action, [isItsTurn(run, action), ...quorum]);
  } finally {
    shared.starting.delete(claim);
  }
}

async function begin(run: Run, action: Start, ofControlPlane: readonly Premise[]): Promise<void> {
  const { ctx, check } = run;
  const { node, after } = action;
  const owners = [check, ...(await machineOf(run, action))];
  const poolAllows = run.poolAllows(action);
  // Asked now, these are answered by the time that the lease is held.
  for (const premise of [ctx.unedited, poolAllows]) void premise.holds();
  // A control-plane node can wait for hours, and must not keep others off its lease meanwhile.
  const because = `node ${node.metadata.name} is about to be remediated`;
  await holdLease(run, action, { because, given: ofControlPlane });

  const given = [isUnhealthy(run, action), ctx.unedited, poolAllows, ...ofControlPlane];
  if (after?.isUnfinished) {
    const now = timestamp(Date.now());
    const terms = { because: 'its step is over', given };
    const { outcome } = await ctx.edit(after, (old) => setAnnotation(old, TIMED_OUT, now), terms);
    if (outcome === 'gone') throw new Postponed(`${nameOf(after)} has just been deleted`);
  }
  await create(run, action, owners, given);
}

async function create(
  { ctx, check, shared }: Run,
  action: Start,
  owners: readonly Identity[],
  given: readonly Premise[],
): Promise<void> {
  const { node, address, because } = action;
  const { isControlPlane } = node;
  const { spec, ...outline } = remediationObject(action, owners);
  const claim = { check: check.metadata.name, node: node.metadata.name, isControlPlane, address };
  const mayExist = (landsWithinMs: number): void => {
    const landsBy = performance.now() + landsWithinMs;
    shared.pendingCreates = [...(shared.pendingCreates ?? []), { ...claim, landsBy }];
  };
  try {
    // A fence agent's spec can hold a password, so `plan` is not given it.
    const object = ctx.planning ? outline : { ...outline, spec };
    // A template may have fields that its remediation's CRD does not, and NHC lets the server drop them.
    await ctx.create(object, { because, given, fieldValidation: 'Warn' });
    // Under `plan` nothing was sent, but other checks must reckon with it all the same.
    if (ctx.planning) mayExist(shared.settings.serverTimeoutMs);
  } catch (error) {
    if (isAlreadyExists(error)) {
      mayExist(0);
      throw new Postponed(`${nameOf(address)} exists already`);
    }
    if (error instanceof Unconfirmed) {
      if (error.outcome !== 'unknown') throw error;
      mayExist(shared.settings.serverTimeoutMs);
    }
    const discreet = withoutValues(messageOf(error), spec);
    throw discreet === messageOf(error) ? error : new Error(discreet);
  }
}

/** The node's OpenShift Machine, if that can own the object. Metal3 finds its host through it. */
async function machineOf({ ctx }: Run, { node, address }: Start): Promise<Identity[]> {
  const key = parseKey(node.machine ?? '');
  if (!key.namespace || key.namespace !== address.metadata.namespace || !isName(key.name))
    return [];
  const machine = await unlessNotInstalled(ctx.live.get(Machine, key, { metadataOnly: true }));
  return machine ? [machine] : [];
}
