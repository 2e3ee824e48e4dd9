import { degraded, down, notYet, unclear, underway, well } from '../fault.ts';
import { isRecord } from '../subject.ts';
import {
  each,
  first,
  given,
  has,
  phase,
  shortfall,
  type Family,
  type Rule,
} from '../vocabulary.ts';

/** A streaming job never ends, so it is well once its executors run. Lost ones stay listed. */
const executors: Rule = (it) => {
  const states = it.at('status.executorState');
  const running = Object.values(isRecord(states) ? states : {}).filter((is) => is === 'RUNNING');
  const wanted =
    it.at('spec.dynamicAllocation.enabled') === true
      ? (it.number('spec.dynamicAllocation.minExecutors') ?? 0)
      : (it.number('spec.executor.instances') ?? 1);
  return shortfall(running.length, wanted, 'executors');
};

const kubeflowApplication: Rule = first(
  phase(
    'applicationState.state',
    {
      ...each('RUNNING COMPLETED SUSPENDED', well),
      ...each('FAILED FAILING SUBMISSION_FAILED', down),
      UNKNOWN: unclear,
    },
    underway,
  ),
  given((it) => it.text('status.applicationState.state') === 'RUNNING', executors),
);

const apacheState: Rule = phase('currentState.currentStateSummary', {
  ...each('RunningHealthy Succeeded', well),
  ...each(
    'Submitted ScheduledToRestart DriverRequested DriverStarted DriverReady InitializedBelowThresholdExecutors',
    notYet,
  ),
  ...each('RunningWithPartialCapacity RunningWithBelowThresholdExecutors', degraded),
});

/** Kubeflow's Spark operator, and Apache's own. */
export const spark: Family = {
  groups: ['sparkoperator.k8s.io', 'spark.apache.org'],
  kinds: {
    SparkApplication: given(has('status.currentState'), apacheState, kubeflowApplication),
    SparkCluster: apacheState,
    ScheduledSparkApplication: phase('scheduleState', { Scheduled: well }),
  },
};
