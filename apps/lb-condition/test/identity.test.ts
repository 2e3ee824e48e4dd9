import { conditionsOf, manifest, reference } from '@deckhands/kit';
import { Namespace, Secret } from '@deckhands/kit/kinds';
import { awsFaults, awsRegion, MOTO_ACCOUNT as ACCOUNT } from '@deckhands/testkit';
import { test } from 'vitest';
import { CAPA_FINALIZER, FINALIZER, RECORD_ANNOTATION } from '../src/api/kinds.ts';
import { lbCondition } from '../src/operator.ts';
import { moto, rewrite } from './aws.ts';
import { client, cluster, createWorld, HEALTHY, READY, RELEASED, roleArn } from './world.ts';

test.concurrent('a role chain is followed hop by hop, once for all the clusters that use it', async (t) => {
  const w = await createWorld(t);
  await awsRegion(moto, w.region, '222222222222').classic('a-apiserver');
  const first = await w.role('first', '111111111111');
  const identityRef = await w.role('second', '222222222222', {
    sourceIdentityRef: first,
    sessionName: 'audit',
    externalID: 'tenant-7',
    durationSeconds: 900,
    inlinePolicy: '{"Version":"2012-10-17"}',
  });
  await w.start();
  await w.create('a', { spec: { identityRef } });
  const seen = await w.until('a', HEALTHY, 'NoHealthyTargets');
  t.expect(seen.metadata.annotations?.[RECORD_ANNOTATION]).toContain('222222222222');
  await w.create('b', { spec: { identityRef } });
  await w.create('c', { spec: { identityRef: first } });
  await w.until('b', HEALTHY, 'Provisioning');
  t.expect(await w.until('c', HEALTHY, 'Provisioning')).toHaveCondition(HEALTHY, {
    message: /111111111111/,
  });
  await w.afterMore('DescribeInstanceHealth', 2);

  const hops = w.calls('AssumeRole');
  t.expect(hops.map(({ params }) => Object.fromEntries(params))).toMatchObject([
    { RoleArn: roleArn('111111111111', 'first'), RoleSessionName: 'lb-condition' },
    {
      RoleArn: roleArn('222222222222', 'second'),
      RoleSessionName: 'audit',
      ExternalId: 'tenant-7',
      DurationSeconds: '900',
      Policy: '{"Version":"2012-10-17"}',
    },
  ]);
  t.expect(hops.map(({ accessKeyId }) => accessKeyId === 'testing')).toEqual([true, false]);
  t.expect(w.calls('GetCallerIdentity')).toHaveLength(2);
});

test.concurrent('a session that is about to expire is renewed', async (t) => {
  const w = await createWorld(t);
  const soon = new Date(Date.now() + 120_000).toISOString();
  w.intercept(
    'AssumeRole',
    rewrite((body) => body.replace(/(<Expiration>)[^<]*/, `$1${soon}`)),
  );
  await w.start();
  await w.create('a', { spec: { identityRef: await w.role('brief', '111111111111') } });
  const keysUsed = () => new Set(w.calls('DescribeLoadBalancers').map((call) => call.accessKeyId));
  await t.expect.poll(() => keysUsed().size).toBeGreaterThan(1);
});

test.concurrent('sessions that AWS has revoked are replaced, along the whole chain', async (t) => {
  const w = await createWorld(t);
  const sourceIdentityRef = await w.role('first', '111111111111');
  const identityRef = await w.role('second', '222222222222', { sourceIdentityRef });
  await w.start();
  await w.create('a', { spec: { identityRef } });
  await w.until('a', HEALTHY, 'Provisioning');

  const revoked = new Set(w.calls().map(({ sessionToken }) => sessionToken));
  w.intercept(
    '',
    awsFaults.deny,
    ({ sessionToken }) => !!sessionToken && revoked.has(sessionToken),
  );
  await awsRegion(moto, w.region, '222222222222').classic('a-apiserver');
  await t.expect.poll(() => w.get('a')).toHaveCondition(HEALTHY, { reason: 'NoHealthyTargets' });
});

test.concurrent('every hop must allow the namespace, and AWS is not asked until all do', async (t) => {
  const w = await createWorld(t);
  const allowedNamespaces = { selector: { matchLabels: { tenant: 'blue' } } };
  const source = await w.role('source', '111111111111', { allowedNamespaces });
  const identityRef = await w.role('open', '222222222222', { sourceIdentityRef: source });
  await w.start({ 'grace-period': '0' });
  await w.create('a', { spec: { identityRef } });
  t.expect(await w.until('a', HEALTHY, 'NamespaceNotAllowed')).toHaveCondition(HEALTHY, {
    status: 'Unknown',
    message: `AWSClusterRoleIdentity ${source.name} does not allow the namespace ${w.namespace}`,
  });
  t.expect(w.calls()).toEqual([]);

  const label = (tenant: string | null) =>
    client.patch(reference(Namespace, { name: w.namespace }), {
      merge: { metadata: { labels: { tenant } } },
    });
  await label('blue');
  await w.until('a', HEALTHY, 'Provisioning');
  await label(null);
  await w.until('a', HEALTHY, 'NamespaceNotAllowed');
});

test.concurrent('allowedNamespaces means what it means to CAPA', async (t) => {
  const w = await createWorld(t);
  const own = { key: 'kubernetes.io/metadata.name', operator: 'In', values: [w.namespace] };
  const cases: Record<string, [allowed: unknown, reason: string]> = {
    absent: [undefined, 'NamespaceNotAllowed'],
    empty: [{}, 'Provisioning'],
    zeroes: [{ list: null, selector: {} }, 'Provisioning'],
    'empty-list': [{ list: [] }, 'NamespaceNotAllowed'],
    listed: [{ list: [w.namespace] }, 'Provisioning'],
    unlisted: [{ list: ['other'], selector: {} }, 'NamespaceNotAllowed'],
    'empty-selector': [{ selector: { matchLabels: {} } }, 'NamespaceNotAllowed'],
    selected: [{ list: ['other'], selector: { matchExpressions: [own] } }, 'Provisioning'],
    malformed: [{ selector: { matchExpressions: [{ ...own, values: [] }] } }, 'InvalidIdentity'],
  };
  for (const [name, [allowedNamespaces]] of Object.entries(cases)) {
    const identityRef = await w.role(name, '111111111111', {
      allowedNamespaces,
      roleARN: roleArn(ACCOUNT),
    });
    await w.create(name, { spec: { identityRef } });
  }
  await w.start();
  for (const [name, [, reason]] of Object.entries(cases)) {
    await t.expect.poll(() => w.get(name), { message: name }).toHaveCondition(HEALTHY, { reason });
  }
});

test.concurrent('a broken identity is named, with its cause', async (t) => {
  const w = await createWorld(t);
  const loop = { kind: 'AWSClusterRoleIdentity', name: `${w.namespace}-loop` };
  let long = await w.role('hop0', ACCOUNT);
  for (let hop = 1; hop <= 10; hop++)
    long = await w.role(`hop${hop}`, ACCOUNT, { sourceIdentityRef: long });
  w.intercept('AssumeRole', awsFaults.deny);
  const untrusting = await w.role('untrusting', ACCOUNT);
  const cases: Record<string, [ref: object, message: RegExp]> = {
    loop: [
      await w.role('loop', ACCOUNT, { sourceIdentityRef: loop }),
      /loop is a source of itself$/,
    ],
    long: [long, /hop10 has more than 10 hops$/],
    missing: [{ ...loop, name: 'missing' }, /^AWSClusterRoleIdentity missing does not exist$/],
    misnamed: [{ kind: 'AWSClusterControllerIdentity', name: 'mine' }, /must be named default$/],
    static: [
      await w.identity('Static', 'keys', { secretRef: 'keys', allowedNamespaces: {} }),
      /set --identity-secrets-namespace$/,
    ],
    refused: [
      await w.role('behind', ACCOUNT, { sourceIdentityRef: untrusting }),
      /^AWS refused sts:AssumeRole \(AccessDenied\) for \S+role\/untrusting$/,
    ],
  };
  for (const [name, [identityRef]] of Object.entries(cases))
    await w.create(name, { spec: { identityRef } });
  await w.start();
  for (const [name, [, message]] of Object.entries(cases)) {
    await t.expect.poll(() => w.get(name)).toHaveCondition(HEALTHY, { status: 'Unknown', message });
  }
});

test.concurrent("a static identity's keys come from the one namespace, and follow rotation", async (t) => {
  const w = await createWorld(t);
  const namespace = await cluster.createNamespace('capa');
  const flags = { 'identity-secrets-namespace': namespace };
  const putKeys = (where: string, AccessKeyID: string) =>
    client.apply(
      manifest(Secret, {
        metadata: { namespace: where, name: 'keys' },
        stringData: { AccessKeyID, SecretAccessKey: 'dummy-secret', SessionToken: 'dummy-token' },
      }),
    );
  await putKeys(w.namespace, 'dummy-tenant');
  const identityRef = await w.identity('Static', 'keys', {
    secretRef: 'keys',
    allowedNamespaces: {},
  });
  await w.start(flags, await cluster.kubeconfigWith(await lbCondition.rbac({ flags })));
  await w.create('a', { spec: { identityRef } });
  t.expect(await w.until('a', HEALTHY, 'InvalidIdentity')).toHaveCondition(HEALTHY, {
    message: `Secret ${namespace}/keys does not exist`,
  });

  await putKeys(namespace, 'dummy-first\n');
  await w.until('a', HEALTHY, 'Provisioning');
  t.expect(new Set(w.calls().map((call) => call.accessKeyId))).toEqual(new Set(['dummy-first']));
  w.intercept('', awsFaults.deny, ({ accessKeyId }) => accessKeyId === 'dummy-second');
  await putKeys(namespace, 'dummy-second');
  await t.expect.poll(w.events).toContainEqual(t.expect.stringMatching(/AccessDenied/));
});

test.concurrent('not-found from another account is never a deletion', async (t) => {
  const w = await createWorld(t);
  const balancer = await awsRegion(moto, w.region, '111111111111').classic('edge-apiserver');
  const identityRef = await w.role('moving', '111111111111');
  await w.start({ 'grace-period': '0' });
  await w.create('edge', { external: true, labelled: true, spec: { identityRef } });
  await w.until('edge', READY, 'True');

  await w.role('moving', '222222222222');
  await w.remove('edge');
  const unknown = await w.until('edge', RELEASED, 'AccountMismatch');
  t.expect(conditionsOf(unknown).map(({ status }) => status)).toEqual([
    'Unknown',
    'Unknown',
    'Unknown',
  ]);
  t.expect(unknown.metadata.finalizers).toContain(FINALIZER);

  await w.role('moving', '111111111111');
  await w.until('edge', READY, 'Deleting');
  await balancer.remove();
  await w.until('edge', READY, 'Deleted');
});

test.concurrent("an ARN in CAPA's status shows the wrong account before anything is recorded", async (t) => {
  const w = await createWorld(t);
  await w.aws.v2('api');
  const apiServerElb = {
    name: 'api',
    arn: `arn:aws:elasticloadbalancing:${w.region}:999999999999:loadbalancer/net/api/1`,
  };
  await w.create('shop', {
    finalizers: [CAPA_FINALIZER],
    status: { networkStatus: { apiServerElb } },
  });
  await w.start();
  const unknown = await w.until('shop', HEALTHY, 'AccountMismatch');
  t.expect(unknown.metadata.annotations?.[RECORD_ANNOTATION]).toBeUndefined();
});
