import { catchingUp, degraded, down, underway, well } from '../fault.ts';
import {
  all,
  each,
  exists,
  first,
  given,
  has,
  onceReported,
  phase,
  when,
  type Family,
  type Rule,
  type Test,
} from '../vocabulary.ts';

const isPaused: Test = (it) =>
  it.at('spec.paused') === true || it.list('status.pauseConditions').length > 0;

/** Controllers before 1.0 write no phase. */
const byReplicas: Rule = (it) => {
  const wanted = it.number('spec.replicas') ?? 1;
  const [updated, hash] = [it.count('updatedReplicas'), it.text('status.currentPodHash')];
  const serving = has('spec.strategy.blueGreen')(it)
    ? it.text('status.blueGreen.activeSelector')
    : (it.text('status.stableRS') ?? it.text('status.canary.stableRS'));
  // Where traffic is switched, the old pods are kept for a while on purpose.
  const keepsOldPods =
    has('spec.strategy.blueGreen')(it) || has('spec.strategy.canary.trafficRouting')(it);
  const hasOldPods = !keepsOldPods && it.count('replicas') > updated;
  const isDone =
    updated >= wanted &&
    it.count('availableReplicas') >= updated &&
    !hasOldPods &&
    serving === hash;
  if (isPaused(it)) return underway('RolloutPaused', 'is paused');
  return isDone ? [] : underway('RollingOut', `${updated} of ${wanted} pods are updated`);
};

/** A referenced workload has a generation of its own. */
const followsWorkload: Rule = (it) => {
  const wanted = it.annotation('rollout.argoproj.io/workload-generation');
  const observed = it.text('status.workloadObservedGeneration');
  if (wanted === undefined || observed === undefined || wanted === observed) return [];
  return catchingUp('GenerationNotObserved', 'its status does not describe its latest workload');
};

const rollout: Rule = onceReported(
  all(
    given(
      has('status.phase'),
      phase('phase', {
        Healthy: well,
        ...each('Progressing Paused', underway),
        Degraded: degraded,
      }),
      first(
        when('InvalidSpec', 'True', degraded),
        when('Progressing', 'False', degraded),
        byReplicas,
      ),
    ),
    given((it) => it.count('availableReplicas') === 0, when('Available', 'False', down)),
    followsWorkload,
  ),
);

const analysis: Rule = phase('phase', {
  Successful: well,
  ...each('Pending Running', underway),
  ...each('Failed Error', down),
});

/** Argo Rollouts. */
export const argoRollouts: Family = {
  groups: ['argoproj.io'],
  kinds: {
    Rollout: rollout,
    ...each('AnalysisRun Experiment', analysis),
    ...each('AnalysisTemplate ClusterAnalysisTemplate', exists),
  },
  isSuspended: isPaused,
  reportsWhileSuspended: true,
  // It is text, and before 0.10 it was a hash, which may happen to be all digits.
  observedGeneration(it) {
    const observed =
      it.number('status.observedGeneration') ?? Number(it.text('status.observedGeneration'));
    return observed <= (it.number('metadata.generation') ?? 0) ? observed : undefined;
  },
};
