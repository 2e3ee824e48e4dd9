import { standardConditions } from '../general/standard-conditions.ts';
import { each, type Family } from '../vocabulary.ts';

/** Deckhands. An aggregate's conditions have already weighed the problems that its status lists. */
export const deckhands: Family = {
  groups: ['deckhands.dev'],
  kinds: each('StatusAggregate ClusterStatusAggregate', standardConditions),
  reportsWhileSuspended: true,
};
