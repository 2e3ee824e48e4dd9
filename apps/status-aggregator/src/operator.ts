import {
  can,
  controller,
  NamespaceNames,
  namespaceName,
  operator,
  type Controller,
} from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import {
  ClusterOperator,
  ClusterStatusAggregate,
  CONDITIONS,
  StatusAggregate,
} from './api/kinds.ts';
import { check } from './commands/check.ts';
import { reconcile, reconcileClusterOperator, refuse } from './controller.ts';
import { ClusterOperators } from './observe/cluster-operators.ts';
import { ClusterDependents, LocalDependents } from './observe/cycles.ts';
import { Secret } from './observe/helm.ts';

// Somebody else's finalizer can keep an aggregate, and its last status, for any length of time.
const common = { reconcileTerminating: true, edits: 'status', plannable: true } as const;

/** The controller of StatusAggregates. It reads Helm's records only in `helmNamespaces`. */
export function statusAggregates(helmNamespaces: readonly string[]): Controller {
  return controller(StatusAggregate, {
    ...common,
    conditions: CONDITIONS,
    reads: [LocalDependents],
    rights: helmNamespaces.map((namespace) => can(Secret, ['list', 'watch'], { namespace })),
    reconcile: (draft, ctx) => reconcile(draft, ctx, { helmNamespaces }),
    reconcileInvalid: refuse,
  });
}

function clusterStatusAggregates(helmNamespaces: readonly string[]): Controller {
  return controller(ClusterStatusAggregate, {
    ...common,
    conditions: [...CONDITIONS, 'Published'],
    reads: [ClusterDependents, ClusterOperators, NamespaceNames],
    owns: [ClusterOperator],
    rights: [can(ClusterOperator, ['patch'], { subresource: 'status' })],
    async reconcile(draft, ctx) {
      await reconcile(draft, ctx, { helmNamespaces });
      await reconcileClusterOperator(draft, ctx, draft.spec);
    },
    async reconcileInvalid(draft, ctx, problem) {
      await refuse(draft, ctx, problem);
      await reconcileClusterOperator(draft, ctx);
    },
  });
}

/** The operator. Confined by `--namespace`, it leaves cluster-wide aggregates to another. */
export const statusAggregator = operator({
  name: 'status-aggregator',
  version: pkg.version,
  description: pkg.description,
  flags: {
    'helm-namespace': {
      value: 'NAME',
      schema: namespaceName,
      repeatable: true,
      description: "Read Helm's records here, which takes the right to read every Secret here.",
    },
  },
  commands: { check },
  controllers: ({ namespaces, flags }) =>
    [statusAggregates, ...(namespaces ? [] : [clusterStatusAggregates])].map((declare) =>
      declare(flags['helm-namespace']),
    ),
});
