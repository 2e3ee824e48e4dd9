import { degraded, down, underway, well } from '../fault.ts';
import { all, each, hint, phase, when, type Family } from '../vocabulary.ts';

/** Longhorn. A volume that no pod uses is detached, and its robustness is then unknown. */
export const longhorn: Family = {
  groups: ['longhorn.io'],
  kinds: {
    Volume: all(
      phase('state', each('attached detached', well), underway),
      hint('robustness', { degraded, faulted: down }),
      when('Scheduled', 'False', degraded),
    ),
  },
};
