import { standIn } from '@deckhands/bench/programs';
import { manifest } from '@deckhands/kit';
import { Namespace, Node } from '@deckhands/kit/kinds';
import type { Scenario } from '../../scenario.ts';
import { actionsOf, finish } from './actions.ts';
import { ambushesOf } from './ambushes.ts';
import { Controls } from './controls.ts';
import { invariants } from './invariants.ts';
import {
  Check,
  crdOf,
  Fence,
  FenceTemplate,
  LEASES,
  Reboot,
  RebootTemplate,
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
  rules: [Reboot, RebootTemplate, Fence, FenceTemplate].map(({ group, kind, plural }) => ({
    apiGroups: [group],
    resources: [plural],
    verbs: kind.endsWith('Template') ? READ : [...READ, 'create', 'patch', 'delete'],
  })),
  async setUp(stage) {
    await stage.user.create(manifest(Namespace, { metadata: { name: LEASES } }));
    const hands = new Controls(stage);
    await Promise.all([hands.restock(), ...SPARE_NODES.map((node) => stage.user.create(node))]);
    return {
      actions: actionsOf(stage, hands),
      ambushes: ambushesOf(stage, hands),
      finish: () => finish(stage, hands),
      args: ['--server-request-timeout=1s'],
      removable: [Check, Reboot, Fence, FenceTemplate],
      shared: [Check, Node, Reboot, Fence].map((kind) => ({ kind, conditions: kind === Check })),
      invariants,
      unsettled,
    };
  },
};
