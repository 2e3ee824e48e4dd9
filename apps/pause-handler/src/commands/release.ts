// The `release` command: lifts block-move, and with --holds restores every target.
import {
  hasAnnotation,
  identityView,
  listUnlessAbsent,
  textAt,
  Unavailable,
  WATCHED,
  type Kind,
  type KubeObject,
  type ReleaseContext,
} from '@deckhands/kit';
import { kindText, unlessNotInstalled } from '@deckhands/kit/internal';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { leaveMove } from '../act/move.ts';
import { parseKindText } from '../api/object.ts';
import { ClusterPausePolicy, PausePolicy, policyId } from '../api/policy.ts';
import { holdsOf, RECORD_ANNOTATION } from '../api/record.ts';
import { coversGroup, switchFor, type Switch } from '../api/switches.ts';
import { touchedKinds } from '../api/touched-kinds.ts';
import { applyAction, nextAction, usableRecord } from '../decide/action.ts';
import { definitionOf } from '../observe/kinds.ts';

type Ctx = Omit<ReleaseContext<never>, 'flags'>;

/** Removes what would block others. With `switches`, it also ends the holds. */
export async function release(ctx: Ctx, switches: readonly Switch[] | undefined): Promise<void> {
  const policies = [
    ...(await ctx.objectsOf(PausePolicy)),
    ...(await ctx.objectsOf(ClusterPausePolicy)),
  ];
  await ctx.editEach(policies, leaveMove, { because: 'nothing will be left to let a move go on' });
  if (switches) await releaseHolds(ctx, policies, switches);
  else ctx.explain('Held targets stay paused. To restore them, add --holds');
}

async function releaseHolds(
  ctx: Ctx,
  policies: readonly KubeObject[],
  switches: readonly Switch[],
): Promise<void> {
  const touched = new Set(policies.flatMap(touchedKinds));
  const others = await otherShards(ctx, policies);

  for (const kind of await candidateKinds(ctx, touched, switches)) {
    const how = switchFor(switches, kind);
    const restore = (draft: KubeObject): void => {
      const record = usableRecord(draft, how);
      if (record instanceof Error) throw record;
      const ended = holdsOf(draft).filter(({ policy }) => !others.has(policy));
      applyAction(how && nextAction(draft, how, { wanted: [], ended, enforces: false }), draft);
    };
    try {
      // Not by the label, which another writer may have removed since the operator stopped.
      const query = { namespace: WATCHED, metadataOnly: true } as const;
      const all = await listUnlessAbsent(ctx.live, kind, () => ctx.live.list(kind, query));
      const held = all?.filter((object) => hasAnnotation(object, RECORD_ANNOTATION)) ?? [];
      await ctx.editEach(held, restore, { because: '--holds ends every hold' });
    } catch (error) {
      const isForbidden = error instanceof Unavailable && error.reason === 'Forbidden';
      // Rights are granted kind by kind, so most kinds of a provider are out of reach.
      if (isForbidden && !touched.has(kindText(kind))) {
        ctx.explain(`Did not look at ${kindText(kind)}, for lack of the right to list it`);
      } else ctx.fail(kindText(kind), error);
    }
  }
}

/** The policies that exist, but that --watch-filter leaves to others. */
async function otherShards(ctx: Ctx, ours: readonly KubeObject[]): Promise<Set<string>> {
  const others = new Set<string>();
  for (const kind of [PausePolicy, ClusterPausePolicy]) {
    const read = ctx.live.list(identityView<KubeObject>(kind), { namespace: WATCHED });
    for (const policy of (await unlessNotInstalled(read)) ?? []) others.add(policyId(policy));
  }
  for (const policy of ours) others.delete(policyId(policy));
  return others;
}

/** Every kind that has a switch, since a hold may have outlived its policy. */
async function candidateKinds(
  ctx: Ctx,
  touched: ReadonlySet<string>,
  switches: readonly Switch[],
): Promise<Kind[]> {
  const named = switches.flatMap(({ groups, kinds = [] }) =>
    groups
      .filter((group) => !group.startsWith('*'))
      .flatMap((group) => kinds.map((kind) => ({ group, kind }))),
  );
  const found: Kind[] = [...[...touched].map(parseKindText), ...named];
  for (const { metadata } of await ctx.live.list(CustomResourceDefinition, {
    metadataOnly: true,
  })) {
    const { group } = parseKindText(metadata.name);
    if (!switches.some((each) => coversGroup(each, group))) continue;
    const crd = await ctx.live.get(CustomResourceDefinition, metadata);
    const kind = textAt(crd, ['spec', 'names', 'kind']);
    if (!crd || !kind || !switchFor(switches, { group, kind })) continue;
    found.push({ group, kind, version: definitionOf(crd).storageVersion });
  }
  return [...new Map(found.map((kind) => [kindText(kind), kind])).values()];
}
