// Parts fail and recover, while users keep pointing aggregates at them and raising versions.
import { standIn } from '@deckhands/bench/programs';
import { kindOf, manifest } from '@deckhands/kit';
import { ClusterRole, ClusterRoleBinding } from '@deckhands/kit/kinds';
import { HOME } from '../../account.ts';
import type { Scenario } from '../../scenario.ts';
import { actionsOf } from './actions.ts';
import { ambushesOf } from './ambushes.ts';
import { mistakesOn } from './end-state.ts';
import { invariantsOf } from './invariants.ts';
import {
  ClusterAggregate,
  ClusterOperator,
  KUSTOMIZATION,
  SETTINGS,
  StatusAggregate,
} from './objects.ts';
import { SETTINGS_ROLE } from './sources.ts';
import { Users } from './users.ts';

const verbs = ['get', 'list', 'watch'];
const AGGREGATES = [StatusAggregate, ClusterAggregate];

export const scenario: Scenario = {
  crds: [
    'clusteroperators.config.openshift.io.yaml',
    'kustomize.toolkit.fluxcd.io_kustomizations.yaml',
  ].map(standIn),
  rules: [
    { apiGroups: ['apps'], resources: ['deployments'], verbs },
    { apiGroups: ['kustomize.toolkit.fluxcd.io'], resources: ['kustomizations'], verbs },
  ],

  async setUp(stage) {
    const { user } = stage;
    const users = new Users(stage);
    const { metadata } = SETTINGS_ROLE;
    const rights = [
      manifest(ClusterRole, {
        metadata,
        rules: [{ apiGroups: [''], resources: ['configmaps'], verbs }],
      }),
      manifest(ClusterRoleBinding, {
        metadata,
        roleRef: { apiGroup: ClusterRole.group, kind: ClusterRole.kind, ...metadata },
        subjects: [{ kind: 'ServiceAccount', ...HOME }],
      }),
    ];
    await Promise.all([
      users.restore(),
      ...[SETTINGS, ...rights].map((object) => user.apply(object)),
    ]);
    return {
      ...actionsOf(users, stage),
      ambushes: ambushesOf(users, stage),
      removable: [kindOf(KUSTOMIZATION), ClusterOperator, StatusAggregate],
      shared: [...AGGREGATES, ClusterOperator].map((kind) => ({ kind, conditions: true })),
      invariants: invariantsOf(),
      async unsettled(now) {
        await users.collectGarbage();
        const aggregates = AGGREGATES.flatMap((kind) => now.list(kind));
        return aggregates.flatMap((each) => mistakesOn(each, now));
      },
    };
  },
};
