import { degraded, down, undecided, underway } from '../fault.ts';
import {
  all,
  each,
  given,
  ifReported,
  needs,
  when,
  type Family,
  type Rule,
} from '../vocabulary.ts';

const KINDS = `Kustomization HelmRelease GitRepository OCIRepository Bucket HelmChart ExternalArtifact
  ImageRepository ImagePolicy ImageUpdateAutomation Receiver`;

// Every routine run sets Ready to Unknown, and each commit makes dependants wait. What was applied
// goes on working meanwhile. The generation stays at its default until something has been applied.
const reconciled: Rule = (it) => {
  const busy = it.number('status.observedGeneration') === -1 ? undecided : underway;
  return all(
    needs('Ready', { Unknown: busy, DependencyNotReady: busy, Progressing: busy, False: down }),
    when('Reconciling', 'True', underway),
    when('Stalled', 'True', degraded),
    // A retry sets Ready to Unknown too, and these still tell of the failure.
    given(
      () => it.condition('Ready')?.status === 'Unknown',
      all(when('FetchFailed', 'True', degraded), when(/^(?:Released|Healthy)$/, 'False', degraded)),
    ),
  )(it);
};

/** Flux. */
export const flux: Family = {
  groups: ['*.toolkit.fluxcd.io'],
  kinds: {
    ...each(KINDS, reconciled),
    // An OCI repository, an Alert and a Provider are static, and have no status in current versions.
    HelmRepository: given(
      (it) => it.text('spec.type') === 'oci',
      ifReported(reconciled),
      reconciled,
    ),
    ...each('Alert Provider', ifReported(reconciled)),
  },
  // The status's own generation moves only when a run ends, and Ready's as soon as one begins.
  observedGeneration: (it) =>
    (it.is('Ready') ? undefined : it.condition('Ready')?.observedGeneration) ??
    it.at('status.observedGeneration'),
};
