import { healthOf, testChart } from '@deckhands/charts/vitest';
import { expect } from 'vitest';
import { parse } from 'yaml';

const AGGREGATE = `
apiVersion: deckhands.dev/v1alpha1
kind: StatusAggregate
metadata: { name: cloud }
spec:
  sources:
    - name: credentials
      apiVersion: cloudcredential.openshift.io/v1
      kind: CredentialsRequest
      rules: []`;

const REQUEST = `
apiVersion: cloudcredential.openshift.io/v1
kind: CredentialsRequest
metadata: { name: registry }
spec: { secretRef: { name: registry } }`;

async function play({ apply, arrive, get, upgrade }) {
  const health = async () => healthOf(await get('statusaggregate/cloud'));
  await apply(AGGREGATE);
  await expect.poll(health).toMatch(/SourceMissing.*CredentialsRequest.*not installed/);
  await arrive('credentialsrequests.cloudcredential.openshift.io');
  await apply(REQUEST);

  await expect.poll(health).toMatch(/^Unknown Forbidden.*rbac\.extraRules/);
  const [rule] = /\{apiGroups.*?\}/.exec(await health());
  await upgrade({ rbac: { extraRules: [parse(rule)] } });
  await expect.poll(health).toMatch(/^Healthy/);
}

async function afterUninstall({ get }) {
  expect((await get('statusaggregate/cloud')).metadata.finalizers).toBeUndefined();
}

testChart('status-aggregator', {
  rightsVaryWith: [{ watchNamespaces: ['shop'] }, { helmNamespaces: ['shop', 'blog'] }],
  play,
  afterUninstall,
});
