import { standIn } from '@deckhands/bench/programs';
import type { Scenario } from '../../scenario.ts';
import { usersOf } from './actions.ts';
import { ambushesOf, FIRST_OBJECTS } from './ambushes.ts';
import { invariantsOf } from './invariants.ts';
import { AddOn, Config, Guard, Hub } from './objects.ts';
import { SECRET_OBJECTS, SECRET_RULES, unsettledSecret } from './secret.ts';
import { unsettled } from './settled.ts';

const READ = ['get', 'list', 'watch'];

/** Hub components are deleted, exempted and made again, under guards that wait, delete and deny. */
export const scenario: Scenario = {
  crds: [
    standIn('internalhubcomponents.operator.open-cluster-management.io.yaml'),
    standIn('managedclusteraddons.addon.open-cluster-management.io.yaml'),
  ],
  rules: [
    { apiGroups: [Hub.group], resources: ['internalhubcomponents'], verbs: [...READ, 'patch'] },
    { apiGroups: [AddOn.group], resources: ['managedclusteraddons'], verbs: [...READ, 'delete'] },
    { apiGroups: [Config.group], resources: ['configmaps'], verbs: [...READ, 'delete'] },
    ...SECRET_RULES,
  ],

  async setUp(stage) {
    await Promise.all(
      [...FIRST_OBJECTS, ...SECRET_OBJECTS].map((object) => stage.user.apply(object)),
    );
    return {
      ...usersOf(stage),
      ambushes: ambushesOf(stage),
      removable: [AddOn],
      shared: [
        { kind: Hub, conditions: false },
        { kind: Config, conditions: false },
        { kind: Guard, conditions: true },
      ],
      invariants: invariantsOf(),
      unsettled: (now) => [...unsettled(now), ...unsettledSecret(now)],
    };
  },
};
