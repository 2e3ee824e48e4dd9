import { down, underway, well } from '../fault.ts';
import { general } from '../general/index.ts';
import { all, first, given, has, phase, type Family, type Rule } from '../vocabulary.ts';

/** Its status is that of the last stage that it has reached. */
const instance: Rule = all(
  phase('stageStatus', { success: well, 'in progress': underway, failed: down }),
  phase('stage', { complete: well }, underway),
);

/** Grafana Operator. */
export const grafana: Family = {
  groups: ['grafana.integreatly.org'],
  kinds: { Grafana: given(has('status.stage'), instance, general) },
  otherwise: first(
    (it) =>
      it.at('status.NoMatchingInstances') === true || it.is('NoMatchingInstance')
        ? down('NoMatchingInstance', 'matches no Grafana')
        : [],
    // Older versions record only the hash of what they have applied.
    given((it) => it.conditions.length > 0 || !it.text('status.hash'), general),
  ),
};
