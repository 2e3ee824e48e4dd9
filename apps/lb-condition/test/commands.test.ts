// The real bundle: its command line, its examples, and being killed.
import { sharedChart } from '@deckhands/charts/vitest';
import { manifest } from '@deckhands/kit';
import { Secret } from '@deckhands/kit/kinds';
import { awsError, awsFaults } from '@deckhands/testkit';
import { test, type TestContext } from 'vitest';
import { FINALIZER, RECORD_ANNOTATION } from '../src/api/kinds.ts';
import { lbCondition } from '../src/operator.ts';
import { proxy } from './aws.ts';
import { client, cluster, createWorld, HEALTHY, KEEP, READY } from './world.ts';

function launch(t: TestContext, ...args: string[]) {
  const child = sharedChart().start(args, {
    ...proxy.env,
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: undefined,
  });
  t.onTestFinished(async () => {
    await child.stop('SIGKILL');
  });
  return child;
}

test.concurrent('a load balancer that goes while the operator is dead is Deleted on its return', async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.classic('edge-apiserver');
  const run = () => launch(t, '-n', w.namespace, '--leader-elect=false');
  const first = run();
  await w.create('edge', { external: true, labelled: true });
  await w.until('edge', READY, 'True');
  await first.stop('SIGKILL');

  await Promise.all([w.remove('edge'), balancer.remove()]);
  const second = run();
  await w.until('edge', READY, 'Deleted');
  t.expect(await second.stop()).toMatchObject({ code: 0 });
  t.expect(second.output.split('\n').filter((line) => line && !line.startsWith('{'))).toEqual([]);
});

test.concurrent('plan asks AWS and writes nothing, and release removes only our finalizer', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('edge-apiserver');
  const before = await w.create('edge', {
    external: true,
    labelled: true,
    finalizers: [FINALIZER, KEEP],
  });
  const plan = launch(t, 'plan', '-n', w.namespace);
  t.expect(await plan.exited).toMatchObject({ code: 0 });
  t.expect(plan.stdout).toContain(RECORD_ANNOTATION);
  t.expect(plan.stdout).toContain('NoHealthyTargets');
  t.expect(await w.get('edge')).toEqual(before);

  t.expect(await launch(t, 'release', '-n', w.namespace).exited).toMatchObject({ code: 0 });
  t.expect((await w.get('edge')).metadata.finalizers).toEqual([KEEP]);
});

test.concurrent('no key, token or external id is shown, even when AWS quotes them in its errors', async (t) => {
  const w = await createWorld(t);
  const { namespace } = w;
  const handlers = {
    denied: awsFaults.deny,
    invalid: awsError(400, 'ValidationError'),
    failing: awsFaults.unavailable,
    garbled: () => ({ status: 200, body: '<Credentials><SessionToken>hush</Credentials' }),
  };
  const keys = { AccessKeyID: 'hush-id', SecretAccessKey: 'hush-key', SessionToken: 'hush-token' };
  const keysIn = async (name: string, stringData: Record<string, string>) => {
    await client.create(manifest(Secret, { metadata: { namespace, name }, stringData }));
    return w.identity('Static', name, { secretRef: name, allowedNamespaces: {} });
  };
  const sourceIdentityRef = await keysIn('keys', keys);
  const roleWith = (name: string) =>
    w.role(name, '111111111111', { sourceIdentityRef, externalID: `hush-${name}` });
  for (const [name, handler] of Object.entries(handlers)) {
    w.intercept('AssumeRole', handler, ({ params }) => params.get('ExternalId') === `hush-${name}`);
    await w.create(name, { spec: { identityRef: await roleWith(name) } });
  }
  w.intercept('Describe', awsFaults.deny);
  await w.create('assumed', { spec: { identityRef: await roleWith('assumed') } });
  // No HTTP header can hold this.
  const identityRef = await keysIn('pasted', { ...keys, SessionToken: 'hush\nhüsh' });
  await w.create('pasted', { spec: { identityRef } });

  const flags = { 'identity-secrets-namespace': namespace };
  const kubeconfig = await cluster.kubeconfigWith(await lbCondition.rbac({ flags }));
  const args = [
    '-n',
    namespace,
    '--identity-secrets-namespace',
    namespace,
    '--kubeconfig',
    kubeconfig,
    '--log-level=debug',
  ];
  const plan = launch(t, 'plan', '-o', 'json', ...args);
  await plan.exited;
  t.expect(plan.stdout).toContain('AWS refused sts:AssumeRole');
  const operator = launch(t, '--leader-elect=false', ...args);
  const names = [...Object.keys(handlers), 'assumed', 'pasted'];
  const objects = await Promise.all(names.map((name) => w.until(name, HEALTHY, 'Unknown')));
  await t.expect.poll(async () => (await w.events()).length).toBeGreaterThanOrEqual(names.length);

  const shown = JSON.stringify([plan.output, operator.output, await w.events(), objects]);
  const granted = w.calls('Describe').flatMap((call) => [call.accessKeyId, call.sessionToken]);
  t.expect(granted).not.toEqual([]);
  const encoded = Object.values(keys).map((value) => btoa(value));
  // Its start is enough, and comes before any character that could be escaped.
  const secrets = ['hush', ...encoded, ...granted.map((value) => value.slice(0, 10))];
  t.expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
});

test.concurrent('every example is valid, and leads to a poll of AWS', async (t) => {
  const w = await createWorld(t);
  await cluster.kubectl(['apply', '-n', w.namespace, '-f', 'examples']);
  await cluster.kubectl(['label', 'namespace', w.namespace, 'example.com/tenant=payments']);
  await w.start();
  const reasons = { shop: 'Provisioning', edge: 'NotFound', payments: 'Provisioning' };
  for (const [name, reason] of Object.entries(reasons)) {
    await t.expect.poll(() => w.get(name)).toHaveCondition(HEALTHY, { reason });
  }
});

test.concurrent('Secrets are in the role only when asked for, and then in one namespace', async (t) => {
  const withSecrets = async (flags: Record<string, string>) =>
    (await lbCondition.rbac({ flags })).filter((role) => JSON.stringify(role).includes('secrets'));
  t.expect(await withSecrets({})).toEqual([]);
  t.expect(await withSecrets({ 'identity-secrets-namespace': 'capa-system' })).toMatchObject([
    { kind: 'Role', metadata: { namespace: 'capa-system' } },
  ]);
});
