import { can, controller, NamespaceNames, operator, type Controller } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import {
  ClusterOperator,
  ClusterStatusAggregate,
  CONDITIONS,
  StatusAggregate,
} from './api/kinds.ts';
import { reconcile, reconcileClusterOperator, refuse } from './controller.ts';
import { ClusterOperators } from './observe/cluster-operators.ts';
import { ClusterDependents, LocalDependents } from './observe/cycles.ts';

// Somebody else's finalizer can keep an aggregate, and its last status, for any length of time.
const common = { reconcileTerminating: true, edits: 'status', plannable: true } as const;

/** The controller of StatusAggregates. */
export const statusAggregates: Controller = controller(StatusAggregate, {
  ...common,
  conditions: CONDITIONS,
  reads: [LocalDependents],
  reconcile,
  reconcileInvalid: refuse,
});

const clusterStatusAggregates = controller(ClusterStatusAggregate, {
  ...common,
  conditions: [...CONDITIONS, 'Published'],
  reads: [ClusterDependents, ClusterOperators, NamespaceNames],
  owns: [ClusterOperator],
  rights: [can(ClusterOperator, ['patch'], { subresource: 'status' })],
  async reconcile(draft, ctx) {
    await reconcile(draft, ctx);
    await reconcileClusterOperator(draft, ctx, draft.spec);
  },
  async reconcileInvalid(draft, ctx, problem) {
    await refuse(draft, ctx, problem);
    await reconcileClusterOperator(draft, ctx);
  },
});

/** The operator. Confined by `--namespace`, it leaves cluster-wide aggregates to another. */
export const statusAggregator = operator({
  name: 'status-aggregator',
  version: pkg.version,
  description: pkg.description,
  controllers: ({ namespaces }) =>
    namespaces ? [statusAggregates] : [statusAggregates, clusterStatusAggregates],
});
