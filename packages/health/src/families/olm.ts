import { degraded, down, notYet, underway, well, type Fault } from '../fault.ts';
import type { Subject } from '../subject.ts';
import {
  all,
  each,
  exists,
  first,
  given,
  has,
  needs,
  phase,
  when,
  type Family,
  type Rule,
  type Test,
} from '../vocabulary.ts';

/** An upgrade that waits for approval leaves the installed version working. */
const awaitsApproval: Test = (it) =>
  has('status.installedCSV')(it) &&
  it.condition('InstallPlanPending')?.reason === 'RequiresApproval';

const subscription: Rule = (it) => {
  const failure = has('status.installedCSV')(it) ? degraded : down;
  return first(
    when(/Failed$|^CatalogSourcesUnhealthy$/, 'True', failure),
    // A plan that has been carried out is not missed.
    given(
      () => it.text('status.state') !== 'AtLatestKnown',
      when('InstallPlanMissing', 'True', failure),
    ),
    given(
      awaitsApproval,
      exists,
      all(
        when('InstallPlanPending', 'True', underway),
        phase('state', {
          AtLatestKnown: well,
          ...each('UpgradeAvailable UpgradePending', underway),
          UpgradeFailed: failure,
        }),
      ),
    ),
  )(it);
};

/** Operator Lifecycle Manager, in both its generations. */
export const olm: Family = {
  groups: ['operators.coreos.com', 'olm.operatorframework.io'],
  kinds: {
    Subscription: subscription,
    ClusterServiceVersion: phase('phase', {
      Succeeded: well,
      ...each('Pending InstallReady Installing', notYet),
      ...each('Replacing Deleting', underway),
      Failed: down,
    }),
    InstallPlan: phase('phase', {
      Complete: well,
      ...each('Planning RequiresApproval Installing', underway),
      Failed: down,
    }),
    CatalogSource: phase(
      'connectionState.lastObservedState',
      { ...each('READY IDLE', well), CONNECTING: notYet },
      down,
    ),
    OperatorGroup: when(/./, 'True', degraded),
    ...each('Operator OperatorCondition OLMConfig', exists),
    // Progressing stays True, with the reason Succeeded, for as long as it follows its channel.
    ClusterExtension: all(needs('Installed'), retrying),
    ClusterCatalog: all(needs('Serving'), retrying),
  },
};

function retrying(it: Subject): Fault[] {
  const progress = it.condition('Progressing');
  if (!progress || progress.reason === 'Succeeded') return [];
  return (progress.reason === 'RollingOut' ? underway : degraded)(
    progress.reason,
    progress.message,
  );
}
