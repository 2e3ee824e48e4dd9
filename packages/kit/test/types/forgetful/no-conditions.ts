import { Cluster } from '../../../src/api/kinds/index.ts';
import { controller } from '../../../src/index.ts';

controller(Cluster, { reconcile: (_, ctx) => ctx.conditions.set('Ready', true, 'AsExpected') });
