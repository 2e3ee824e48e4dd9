import { degraded, down, reasonOr, unclear, underway, well } from '../fault.ts';
import {
  all,
  each,
  exists,
  first,
  given,
  hint,
  needs,
  phase,
  when,
  type Family,
  type Rule,
} from '../vocabulary.ts';

const application: Rule = all(
  phase('health.status', {
    ...each('Healthy Suspended', well),
    Progressing: underway,
    ...each('Degraded Missing', down),
  }),
  hint('sync.status', { OutOfSync: underway, Unknown: unclear }),
  hint('operationState.phase', { ...each('Running Terminating', underway) }),
  // A failed sync stays on record until the next, even if the cluster has since come to match.
  given(
    (it) => it.text('status.sync.status') !== 'Synced',
    hint('operationState.phase', each('Failed Error', degraded)),
  ),
  // Its conditions have no status. They hold while they are listed.
  (it) =>
    it.conditions
      .filter(({ type }) => type.endsWith('Error'))
      .flatMap(({ type, message }) => degraded(reasonOr(type, 'Error'), message)),
);

/** Argo CD. */
export const argoCd: Family = {
  groups: ['argoproj.io'],
  kinds: {
    Application: application,
    ApplicationSet: first(
      when('ErrorOccurred', 'True', down),
      when('RolloutProgressing', 'True', underway),
      needs('ResourcesUpToDate'),
    ),
    AppProject: exists,
  },
  isSuspended: (it) =>
    it.annotation('argocd.argoproj.io/skip-reconcile') === 'true' ||
    it.text('status.health.status') === 'Suspended',
};
