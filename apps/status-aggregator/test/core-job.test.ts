import { expect, test } from 'vitest';
import {
  applyFile,
  clusterOperator,
  conditionOf,
  expectConditions,
  startBundle,
} from './harness.ts';

test('sources that report only their problems become one ClusterOperator', async () => {
  startBundle();
  const published = clusterOperator('platform');
  const allWell = {
    Available: 'True AsExpected',
    Progressing: 'False AsExpected',
    Degraded: 'False AsExpected',
    Upgradeable: 'True AsExpected',
  };

  await applyFile('examples/demo/1-parts.yaml');
  await applyFile('examples/demo/2-aggregate.yaml');
  const starting = await expectConditions(published, {
    Available: 'Unknown NoStatus',
    Progressing: 'True NoStatus',
  });
  expect(starting.status.versions).toBeUndefined();

  await applyFile('examples/demo/3-all-well.status.yaml');
  const { status } = await expectConditions(published, allWell);
  expect(status.versions).toEqual([{ name: 'operator', version: '1.4.0' }]);
  expect(status.relatedObjects).toEqual([
    { group: 'deckhands.dev', resource: 'clusterstatusaggregates', name: 'platform' },
    { group: '', resource: 'namespaces', name: 'platform' },
    { group: 'apps', resource: 'deployments', namespace: 'platform', name: 'controller' },
    {
      group: 'cloudcredential.openshift.io',
      resource: 'credentialsrequests',
      namespace: 'platform',
      name: 'registry',
    },
  ]);

  await applyFile('examples/demo/4-credentials-fail.status.yaml');
  const failing = await expectConditions(published, {
    ...allWell,
    Degraded: 'True CredentialsFailing',
  });
  expect(conditionOf(failing, 'Degraded').message).toBe(
    'credentials: CredentialsRequest platform/registry: the cloud refused to create the user',
  );

  await applyFile('examples/demo/5-credentials-recover.status.yaml');
  await expectConditions(published, allWell);
});
