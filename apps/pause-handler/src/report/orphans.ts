// Counts the holds that no policy will ever end.
import {
  identityView,
  sampledGauge,
  WATCHED,
  type Kind,
  type KubeObject,
  type Monitor,
} from '@deckhands/kit';
import { kindText, unlessNotInstalled } from '@deckhands/kit/internal';
import { isMoved, type ReadObject } from '../api/object.ts';
import { ClusterPausePolicy, PausePolicy } from '../api/policy.ts';
import { holdsOf } from '../api/record.ts';
import type { Switch } from '../api/switches.ts';
import { HELD } from '../observe/candidates.ts';
import { allPolicies, orphanTest, switchedKinds } from '../observe/survey.ts';

const orphanedHolds = sampledGauge({
  name: 'deckhands_pause_orphaned_holds',
  help: 'How many objects of a kind are held for a policy that has gone, or no longer knows of them.',
  labels: ['policy', 'kind'],
});

export function orphanMonitor(switches: readonly Switch[]): Monitor {
  return {
    name: 'orphaned holds',
    everyMs: 5 * 60_000,
    async run(ctx) {
      const { live, namespaces } = ctx;
      // So that it looks again when a policy comes or goes.
      for (const kind of [PausePolicy, ClusterPausePolicy]) {
        ctx.attempt(() => ctx.list(identityView<KubeObject>(kind), { namespace: WATCHED }));
      }
      const held: { kind: Kind; objects: readonly ReadObject[] }[] = [];
      // One kind at a time, so that it never competes with a pause for connections.
      for (const { kind } of (await switchedKinds(live, switches)).kinds) {
        // It cannot have paused what it may not list.
        if (await live.missingRight({ verb: 'list', kind, namespaces })) continue;
        const query = { namespace: WATCHED, selector: HELD, metadataOnly: true } as const;
        held.push({ kind, objects: (await unlessNotInstalled(live.list(kind, query))) ?? [] });
      }
      // Policies come second, since one notes a kind before it writes there.
      const isOrphaned = orphanTest(await allPolicies(live));

      for (const { kind: served, objects } of held) {
        const kind = kindText(served);
        const counts = new Map<string, number>();
        for (const object of objects.filter((each) => !isMoved(each))) {
          const orphans = holdsOf(object).filter((hold) => isOrphaned(hold, kind));
          for (const policy of new Set(orphans.map((hold) => hold.policy))) {
            counts.set(policy, (counts.get(policy) ?? 0) + 1);
          }
        }
        for (const [policy, count] of counts) ctx.report(orphanedHolds, { policy, kind }, count);
      }
    },
  };
}
