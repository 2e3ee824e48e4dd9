import { notYet } from '../fault.ts';
import {
  errorIn,
  first,
  flag,
  forEach,
  forEachOfSome,
  lag,
  type Family,
  type Rule,
} from '../vocabulary.ts';

const ofThisGeneration: Rule = (pod) => lag(pod, pod.at('status.observedGeneration'));

/** Gatekeeper. Each of its pods reports for itself, and violations are no fault of a constraint. */
export const gatekeeper: Family = {
  groups: ['templates.gatekeeper.sh', 'constraints.gatekeeper.sh'],
  kinds: {
    ConstraintTemplate: first(
      forEach('byPod', first(errorIn('errors'), ofThisGeneration)),
      flag('created', notYet),
    ),
  },
  otherwise: forEachOfSome(
    'byPod',
    first(errorIn('errors'), ofThisGeneration, flag('enforced', notYet)),
  ),
};
