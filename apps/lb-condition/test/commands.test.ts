// The real bundle: its command line, its examples, and being killed.
import { sharedChart } from '@deckhands/charts/vitest';
import { test, type TestContext } from 'vitest';
import { FINALIZER, RECORD_ANNOTATION } from '../src/api.ts';
import { lbCondition } from '../src/operator.ts';
import { proxy } from './aws.ts';
import { cluster, createWorld, HEALTHY, KEEP, READY } from './world.ts';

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

test.concurrent('every example is valid, and leads to a look at AWS', async (t) => {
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
