// The `release` command: lifts block-move, and with --holds restores every target.
import {
  listUnlessAbsent,
  mapEach,
  Unavailable,
  WATCHED,
  type Kind,
  type KubeObject,
  type ReleaseContext,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { leaveMove } from '../act/move.ts';
import { pooledBackups, standIn } from '../api/backups.ts';
import { objectId, parseKindText, type ReadObject } from '../api/object.ts';
import { ClusterPausePolicy, PausePolicy, policyId } from '../api/policy.ts';
import { holdsIn, recordOf } from '../api/record.ts';
import { ASO, switchFor, type Switch } from '../api/switches.ts';
import { touchedKinds } from '../api/touched-kinds.ts';
import { applyAction, nextAction, usableRecord } from '../decide/action.ts';
import { definitionOf } from '../observe/kinds.ts';
import { allPolicies, switchedKinds } from '../observe/survey.ts';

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
  const all = await allPolicies(ctx.live);
  const backups = pooledBackups(all);
  // Those that --watch-filter leaves to others.
  const others = new Set(all.map(policyId));
  for (const policy of policies) others.delete(policyId(policy));

  for (const { kind, how } of await candidateKinds(ctx, touched, switches)) {
    const restore = (draft: KubeObject): void => {
      const backup = backups.get(objectId(draft));
      const record = usableRecord(draft, how) ?? standIn(draft, how, backup);
      if (record instanceof Error) throw record;
      const ended = holdsIn(record).filter(({ policy }) => !others.has(policy));
      const wish = { wanted: [], ended, enforces: false, backup };
      applyAction(how && nextAction(draft, how, wish), draft);
    };
    const mayBeHeld = (object: ReadObject): boolean =>
      recordOf(object) !== undefined || backups.has(objectId(object));
    try {
      // Not by the label, which another writer may have removed since the operator stopped.
      const query = { namespace: WATCHED, metadataOnly: true } as const;
      const objects = await listUnlessAbsent(ctx.live, kind, () => ctx.live.list(kind, query));
      await ctx.editEach(objects?.filter(mayBeHeld) ?? [], restore, {
        because: '--holds ends every hold',
      });
    } catch (error) {
      const isForbidden = error instanceof Unavailable && error.reason === 'Forbidden';
      // Rights are granted kind by kind, so most kinds of a provider are out of reach.
      if (isForbidden && !touched.has(kindText(kind))) {
        ctx.explain(`Did not look at ${kindText(kind)}, for lack of the right to list it`);
      } else ctx.fail(kindText(kind), error);
    }
  }
}

/** Every kind that has a switch, since a hold may have outlived its policy. */
async function candidateKinds(
  { live }: Ctx,
  touched: ReadonlySet<string>,
  switches: readonly Switch[],
): Promise<{ kind: Kind; how: Switch | undefined }[]> {
  const named = [...touched]
    .map(parseKindText)
    .map((kind) => ({ kind, how: switchFor(switches, kind) }));
  const served = await mapEach(
    (await switchedKinds(live, switches)).kinds,
    async ({ kind, how }) => {
      if (how !== ASO) return { kind, how };
      const crd = await live.get(CustomResourceDefinition, `${kind.plural}.${kind.group}`);
      return {
        kind: {
          group: kind.group,
          kind: kind.kind,
          version: crd && definitionOf(crd).storageVersion,
        },
        how,
      };
    },
  );
  return [...new Map([...named, ...served].map((each) => [kindText(each.kind), each])).values()];
}
