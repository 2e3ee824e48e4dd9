// Starts a step: the lease, the live confirmations, and the create.
import {
  ApiError,
  isAlreadyExists,
  messageOf,
  nameOf,
  parseKey,
  setAnnotation,
  timestamp,
  unlessNotInstalled,
  type Identity,
} from '@deckhands/kit';
import { confirmControlPlane, confirmStart } from './confirm.ts';
import { isName } from './untrusted.ts';
import { isUnfinished } from './escalation.ts';
import { TIMED_OUT } from './names.ts';
import { Machine } from './openshift.ts';
import type { Start } from './pass.ts';
import { remediationObject, withoutValues } from './templates.ts';
import { holdLease, Wait, type Worksite } from './worksite.ts';

/** Creates a step's remediation object, or throws. */
export function start(site: Worksite, action: Start, because: string): Promise<void> {
  if (!action.node.isControlPlane) return begin(site, action, because);
  return site.shared.alone(async () => {
    await confirmControlPlane(site, action);
    await begin(site, action, because);
  });
}

async function begin(site: Worksite, action: Start, because: string): Promise<void> {
  const { node, address, after } = action;
  const { name } = node.metadata;
  const owners = [site.check, ...(await machineOf(site, action))];
  // Begun now, it is over by the time that the lease is held. `confirmStart` takes the answer.
  site.survey().catch(() => {});
  await holdLease(site, node, action.termMs, `node ${name} is about to be remediated`);
  if (after && isUnfinished(after)) {
    await confirmStart(site, action);
    const now = timestamp(Date.now());
    const { outcome } = await site.ctx.edit(
      after,
      (draft) => setAnnotation(draft, TIMED_OUT, now),
      {
        because: 'its step is over',
      },
    );
    if (outcome === 'gone') throw new Wait(`${nameOf(after)} has just been deleted`);
  }
  await confirmStart(site, action);
  await create(site, action, owners, because);
  const message = `Created ${nameOf(address)} for node ${name}`;
  site.announce({ reason: 'RemediationCreated', message });
}

async function create(
  { ctx, check, shared }: Worksite,
  { node, template, address }: Start,
  owners: readonly Identity[],
  because: string,
): Promise<void> {
  const { isControlPlane } = node;
  const claim = { check: check.metadata.name, node: node.metadata.name, isControlPlane, address };
  const { spec, ...outline } = remediationObject(address, template, node, owners);
  if (ctx.planning) {
    // A fence agent's spec can hold a password, so `plan` is not given it.
    await ctx.create(outline, { because });
    // Nothing was sent, but other checks must reckon with it all the same.
    return shared.doubts.add(claim, true);
  }
  try {
    await ctx.create({ ...outline, spec }, { because, perishable: true });
  } catch (error) {
    if (isAlreadyExists(error)) {
      shared.doubts.add(claim, false);
      throw new Wait(`${nameOf(address)} exists already`);
    }
    const isRefused = error instanceof ApiError && error.code < 500 && error.code !== 408;
    if (!isRefused) shared.doubts.add(claim, true);
    const discreet = withoutValues(messageOf(error), spec);
    throw discreet === messageOf(error) ? error : new Error(discreet);
  }
}

/** The node's OpenShift Machine, if that can own the object. Metal3 finds its host through it. */
async function machineOf({ ctx }: Worksite, { node, address }: Start): Promise<Identity[]> {
  const key = parseKey(node.machine ?? '');
  if (!key.namespace || key.namespace !== address.metadata.namespace || !isName(key.name))
    return [];
  const machine = await unlessNotInstalled(ctx.live.get(Machine, key, { metadataOnly: true }));
  return machine ? [machine] : [];
}
