import {
  isAlreadyExists,
  isNotFound,
  manifest,
  ownerReference,
  type Writing,
} from '@deckhands/kit';
import { Lease, Namespace } from '@deckhands/kit/kinds';
import { LEASE_PREFIX } from '../api/names.ts';
import type { Start } from '../decide/decision.ts';
import { heldSpec, rivalOn } from '../decide/lease.ts';
import { Postponed } from './outcome.ts';
import type { Run } from './premises.ts';

const TAKEN = 'somebody else has just taken its lease';

/** Takes or renews a node's lease, or throws. */
export async function holdLease(
  run: Run,
  { node, termMs }: Pick<Start, 'node' | 'termMs'>,
  terms: Writing,
): Promise<void> {
  const { ctx, decision, shared } = run;
  const { policy, leases } = decision.observed;
  const namespace = shared.settings.leaseNamespace;
  const ownerReferences = [ownerReference(node)];
  const claim = (lease: Lease): void => {
    if (rivalOn(lease, policy.check, Date.now())) throw new Postponed(TAKEN);
    lease.spec = heldSpec(lease, policy.check, termMs, Date.now());
    lease.metadata.ownerReferences = ownerReferences;
  };
  const existing = leases?.get(node.metadata.name);
  if (existing && (await ctx.edit(existing, claim, terms)).outcome !== 'gone') return;

  const lease = manifest(Lease, {
    metadata: { name: LEASE_PREFIX + node.metadata.name, namespace, ownerReferences },
    spec: heldSpec(undefined, policy.check, termMs, Date.now()),
  });
  try {
    await ctx.create(lease, terms).catch(async (error: unknown) => {
      if (!isNotFound(error)) throw error;
      await createNamespace(run, namespace);
      await ctx.create(lease, terms);
    });
  } catch (error) {
    throw isAlreadyExists(error) ? new Postponed(TAKEN) : error;
  }
}

/** For a run with an administrator's kubeconfig. The operator's own Role is in the namespace already. */
async function createNamespace({ ctx }: Run, name: string): Promise<void> {
  try {
    await ctx.create(manifest(Namespace, { metadata: { name } }), { owned: false });
  } catch (error) {
    if (!isAlreadyExists(error)) throw error;
  }
}
