import { degraded } from '../fault.ts';
import { general } from '../general/index.ts';
import { valueAt } from '../subject.ts';
import { all, type Family, type Rule } from '../vocabulary.ts';

/** Numaplane records a progressive upgrade that has failed in a label, and not in the status. */
const upgrade: Rule = (it) =>
  valueAt(it.at('metadata.labels'), 'numaplane.numaproj.io/progressive-result-state') === 'failed'
    ? degraded('UpgradeFailed', 'its progressive upgrade has failed')
    : [];

/** Numaflow. */
export const numaflow: Family = {
  groups: ['numaflow.numaproj.io'],
  otherwise: all(general, upgrade),
};
