import { standIn } from '@deckhands/bench/programs';
import { manifest } from '@deckhands/kit';
import { Namespace, Node } from '@deckhands/kit/kinds';
import type { Scenario } from '../../scenario.ts';
import { actionsOf, finish } from './actions.ts';
import { ambushesOf } from './ambushes.ts';
import { Controls } from './controls.ts';
import { invariants } from './invariants.ts';
import { actionInvariants, prepareForPods, startPods, unsettledActions } from './node-actions.ts';
import {
  Check,
  crdOf,
  Fence,
  FenceTemplate,
  LEASES,
  NodeActionTemplate,
  Reboot,
  RebootTemplate,
  RemediationRecord,
  REMEDIATIONS,
  SPARE_NODES,
} from './objects.ts';
import { unsettled } from './unsettled.ts';

const READ = ['get', 'list', 'watch'];

/** Nodes fail and recover under overlapping checks, which compete for them and for the control plane. */
export const scenario: Scenario = {
  crds: [
    ...[Reboot, RebootTemplate].map(({ group, plural }) => standIn(`${group}_${plural}.yaml`)),
    ...[Fence, FenceTemplate].map(crdOf),
  ],
  rules: [
    ...[Reboot, RebootTemplate, Fence, FenceTemplate, NodeActionTemplate].map(
      ({ group, kind, plural }) => ({
        apiGroups: [group],
        resources: [plural],
        verbs: kind.endsWith('Template') ? READ : [...READ, 'create', 'patch', 'delete'],
      }),
    ),
    { apiGroups: [''], resources: ['pods'], verbs: ['list'] },
    { apiGroups: [''], resources: ['pods/eviction'], verbs: ['create'] },
    { apiGroups: [''], resources: ['nodes'], verbs: ['delete'] },
  ],
  async setUp(stage) {
    await stage.user.apply(manifest(Namespace, { metadata: { name: LEASES } }));
    const hands = new Controls(stage);
    await Promise.all([hands.restock(), ...SPARE_NODES.map((node) => stage.user.create(node))]);
    await prepareForPods(stage);
    await stage.history.caughtUp();
    await startPods(stage);
    return {
      actions: actionsOf(stage, hands),
      ambushes: ambushesOf(stage, hands),
      finish: () => finish(stage, hands),
      args: ['--server-request-timeout=1s'],
      removable: [Check, Reboot, Fence, FenceTemplate, RemediationRecord],
      shared: [Check, Node, ...REMEDIATIONS].map((kind) => ({ kind, conditions: kind === Check })),
      invariants: { ...invariants, ...actionInvariants },
      unsettled: (now) => [...unsettled(now), ...unsettledActions(now)],
    };
  },
};
