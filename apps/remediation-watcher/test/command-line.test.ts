import { connect, manifest } from '@deckhands/kit';
import { microTimestamp } from '@deckhands/kit/internal';
import { Lease } from '@deckhands/kit/kinds';
import { expect, test } from 'vitest';
import { EXCLUDE, NHC_LEADER_LEASE } from '../src/api/names.ts';
import { remediationWatcher } from '../src/operator.ts';
import { CONTROL_PLANE_NODE, LEASES, newPool } from './pool.ts';
import { client, cluster, kubeconfig, startBundle, startOperator } from './rig.ts';

test('plan gives every unhealthy node its start or its reason, shows no template, and writes nothing', async (t) => {
  const pool = await newPool(t);
  await Promise.all([
    pool.addNode('excluded', 'False', { [EXCLUDE]: 'true' }),
    pool.addNode('leased', 'False'),
    pool.holdLease('leased', 'maintenance'),
    pool.addNode('first', 'False', CONTROL_PLANE_NODE),
    pool.ready('b', 'Unknown'),
  ]);
  await pool.addNode('second', 'False', CONTROL_PLANE_NODE);
  const check = await pool.create(pool.manifest());

  const [{ writes, events, error }] = await remediationWatcher.plan({ kubeconfig });
  expect(error).toBeUndefined();
  expect(writes.map(({ verb, object }) => `${verb} ${object}`)).toEqual([
    `create Lease medik8s-leases/node-${pool.node('first')}`,
    `create SelfNodeRemediation ${pool.id}/${pool.node('first')}`,
    `patch NodeHealthCheck ${pool.id}`,
  ]);
  expect(JSON.stringify(writes)).not.toContain('remediationStrategy');
  const said = events.map(({ message }) => message).join('\n');
  expect(said).toContain(`${pool.node('excluded')}: it has the label`);
  expect(said).toContain(`${pool.node('leased')}: its lease is held by maintenance until`);
  expect(said).toContain(`${pool.node('second')}: control-plane node ${pool.node('first')}`);
  expect(said).toContain(
    `${pool.node('b')} has Ready=Unknown, and counts as unhealthy if that lasts until`,
  );
  expect([await pool.check(), await pool.remediated()]).toEqual([check, []]);
});

test("--lease-namespace moves the leases, and an administrator's run makes its namespace", async (t) => {
  const pool = await newPool(t);
  const namespace = `${pool.id}-leases`;
  const settings = { kubeconfig: cluster.kubeconfig, flags: { 'lease-namespace': namespace } };
  t.onTestFinished((await startOperator(settings)).stop);
  await Promise.all([pool.fail('a'), pool.fail('b')]);
  await pool.watch();
  await pool.expectRemediated('a', 'b');
  expect((await client.list(Lease, { namespace })).items).toHaveLength(2);
});

test("--nhc-namespace ignores a Lease with NHC's name anywhere else", async (t) => {
  const pool = await newPool(t);
  const home = await cluster.createNamespace();
  const lead = (namespace) =>
    pool.create(
      manifest(Lease, {
        metadata: { name: NHC_LEADER_LEASE, namespace },
        spec: {
          holderIdentity: 'x',
          leaseDurationSeconds: 3600,
          renewTime: microTimestamp(Date.now()),
        },
      }),
    );
  await lead(pool.id);
  t.onTestFinished((await startOperator({ flags: { 'nhc-namespace': home } })).stop);
  await pool.watch();
  await lead(home);
  await pool.expectEvent('StandingDown', home);
});

test.concurrent.for([
  '--namespace=one',
  '--watch-filter=one',
  '--lease-namespace=Not_Valid',
  '--nhc-namespace=',
  '--server-request-timeout=60',
])('%s is refused by name', async (flag, t) => {
  const run = startBundle([flag]);
  t.expect((await run.exited).code).not.toBe(0);
  t.expect(run.output).toContain(flag.split('=')[0]);
});

test('rbac asks for no right on roles, pods, namespaces or the CRD, and for no wildcard', async () => {
  const rules = (await remediationWatcher.rbac()).flatMap((role) => role.rules);
  expect(rules).toContainEqual({
    apiGroups: [''],
    resources: ['nodes'],
    verbs: ['get', 'list', 'watch', 'patch'],
  });
  expect(JSON.stringify(rules)).not.toMatch(/roles|pods|namespaces|customresourcedefinitions|\*/);
});

test("a remediator's missing right is named, with the rule to add", async (t) => {
  const pool = await newPool(t);
  const ownRightsOnly = await cluster.kubeconfigWith(await remediationWatcher.rbac());
  const operator = startBundle(['--leader-elect=false'], ownRightsOnly);
  t.onTestFinished(() => operator.stop());
  await pool.create(pool.manifest());
  await expect.poll(pool.check).toHaveCondition('Ready', {
    status: false,
    reason: 'SafetyCheckUnanswered',
    message: /Add the rule .*resources: \["selfnoderemediations"\]/,
  });
});

test("the chart's account can write Leases only where nodes' are, and where it elects its leader", async () => {
  const account = await connect({ kubeconfig });
  const create = (namespace) =>
    account
      .create(manifest(Lease, { metadata: { namespace, name: 'probe' } }), { dryRun: true })
      .then(
        () => 'allowed',
        (error) => error.code,
      );
  const answers = await Promise.all([LEASES, 'kube-node-lease', 'kube-system'].map(create));
  account.close();
  expect(answers).toEqual(['allowed', 403, 403]);
});
