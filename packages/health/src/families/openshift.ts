import { degraded, down, notYet, underway, well } from '../fault.ts';
import { standardConditions } from '../general/standard-conditions.ts';
import {
  all,
  counts,
  each,
  errorIn,
  exists,
  first,
  forEach,
  forEachOfSome,
  given,
  hint,
  needs,
  onceReported,
  phase,
  wants,
  when,
  type Family,
  type Rule,
} from '../vocabulary.ts';

const deploymentConfig: Rule = onceReported(
  all(
    when('Progressing', 'False', degraded),
    when('ReplicaFailure', 'True', degraded),
    first(
      given(
        (it) => it.condition('Progressing')?.reason !== 'NewReplicationControllerAvailable',
        when('Progressing', 'True', underway),
      ),
      counts('availableReplicas', 'spec.replicas', 'pods'),
    ),
  ),
);

/** OpenShift. Its kinds that only configure something have no status. */
export const openShift: Family = {
  groups: ['*.openshift.io'],
  kinds: {
    ClusterOperator: standardConditions,
    ClusterVersion: all(standardConditions, when('Failing', 'True', degraded)),
    IngressController: all(
      standardConditions,
      wants('Admitted'),
      wants('DeploymentReplicasAllAvailable', { False: underway }),
    ),
    StorageCluster: first(hint('phase', { Error: down }), standardConditions),
    DeploymentConfig: deploymentConfig,
    Route: forEachOfSome('ingress', needs('Admitted')),
    Build: phase('phase', {
      Complete: well,
      ...each('New Pending Running', underway),
      ...each('Failed Error Cancelled', down),
    }),
    ImageStream: forEach('tags', when('ImportSuccess', 'False', degraded)),
    MachineConfigPool: all(
      when(/Degraded$/, 'True', degraded),
      needs('Updated', { False: underway }),
    ),
    Machine: first(
      errorIn('errorMessage'),
      phase('phase', {
        Running: well,
        ...each('Provisioning Provisioned', notYet),
        Deleting: underway,
        Failed: down,
      }),
    ),
    MachineSet: onceReported(
      all(errorIn('errorMessage'), counts('availableReplicas', 'spec.replicas', 'machines')),
    ),
    ...each(
      'BuildConfig Template MachineConfig SecurityContextConstraints Group User OAuthClient ConsoleLink ConsolePlugin',
      exists,
    ),
  },
};
