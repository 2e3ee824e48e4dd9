// Kinds that watch over others.
import { degraded, down, unclear, underway, unreported, well } from '../fault.ts';
import { all, each, first, given, needs, wants, when, type Rule } from '../vocabulary.ts';

/** Judges a HorizontalPodAutoscaler. It rests by design while its target is scaled to zero. */
export const autoscaler: Rule = given(
  (it) => it.text('apiVersion') === 'autoscaling/v1',
  () => unclear('NoHealthSignal', 'has conditions only when it is read as autoscaling/v2'),
  all(
    needs('AbleToScale', each('BackoffBoth BackoffDownscale BackoffUpscale', well)),
    wants('ScalingActive', { ScalingDisabled: well, False: degraded }),
  ),
);

/** Judges a PodDisruptionBudget. One that is met, with no pod to spare, is as its author meant. */
export const disruptionBudget: Rule = (it) => {
  if (it.count('observedGeneration') === 0) return unreported();
  const allowed = it.condition('DisruptionAllowed');
  if (allowed?.reason === 'SyncFailed') return degraded(allowed.reason, allowed.message);
  const [healthy, wanted] = [it.count('currentHealthy'), it.count('desiredHealthy')];
  return healthy < wanted
    ? degraded('InsufficientPods', `${healthy} of ${wanted} pods are healthy`)
    : [];
};

/** Judges a CertificateSigningRequest, which may wait for a person. */
export const signingRequest: Rule = first(when(/^(?:Denied|Failed)$/, 'True', down), (it) =>
  it.text('status.certificate') ? [] : underway('NotIssued', 'has not been issued'),
);
