import { degraded, notYet, underway, well } from '../fault.ts';
import { each, exists, phase, type Family } from '../vocabulary.ts';

/** Flagger. The primary goes on serving through an analysis, and after one that fails. */
export const flagger: Family = {
  groups: ['flagger.app'],
  kinds: {
    Canary: phase('phase', {
      ...each('Initialized Succeeded', well),
      Initializing: notYet,
      ...each(
        'Waiting Progressing WaitingPromotion Promoting Finalising Terminating Terminated',
        underway,
      ),
      Failed: degraded,
    }),
    ...each('MetricTemplate AlertProvider', exists),
  },
};
