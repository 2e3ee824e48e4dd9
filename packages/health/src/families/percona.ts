import { down, underway, well } from '../fault.ts';
import { each, phase, type Family } from '../vocabulary.ts';

/** Percona's operators. A cluster's conditions are its history, and its state is the present. */
export const percona: Family = {
  groups: ['pxc.percona.com', 'psmdb.percona.com'],
  kinds: each(
    'PerconaXtraDBCluster PerconaServerMongoDB',
    phase('state', {
      ...each('ready paused', well),
      ...each('initializing stopping', underway),
      error: down,
    }),
  ),
};
