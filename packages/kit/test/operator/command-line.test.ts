import { expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { ConfigMap, Deployment, Lease, Pod, Secret } from '../../src/api/kinds/index.ts';
import { kindOf } from '../../src/index.ts';
import { bundled } from '../support/bundled.ts';
import { cluster, sandbox } from '../support/widgets.ts';

const Backup = kindOf({ apiVersion: 'backups.example.com/v1', kind: 'Backup' });
const { folder, launch, command } = await bundled('backups');
const documents = (text) => parseAllDocuments(text).map((document) => document.toJS());
await cluster.installCrds((await command(['crds'])).stdout);

async function withBackup() {
  const box = await sandbox();
  await box.create(ConfigMap, 'settings', { data: { key: 'hunter2' } });
  await box.create(Backup, 'nightly', { spec: { settings: 'settings' } });
  const flags = ['--namespace', box.namespace, '--leader-election-namespace', box.namespace];
  return { ...box, flags, env: { KUBECONFIG: box.proxy.kubeconfig } };
}

test('crds prints only the kinds that the operator defines, in YAML that Kubernetes reads rightly', async () => {
  const { stdout } = await command(['crds']);
  expect(documents(stdout)).toMatchObject([{ metadata: { name: 'backups.backups.example.com' } }]);
  expect(stdout).toContain('default: "on"');
});

test('the roles that rbac prints are enough for a whole life, and SIGTERM hands the Lease back', async () => {
  const box = await withBackup();
  const roles = documents((await command(['rbac', ...box.flags])).stdout);
  expect(roles.map(({ kind, metadata }) => `${kind} ${metadata.namespace}`)).toEqual([
    `Role ${box.namespace}`,
    `Role ${box.namespace}`,
  ]);
  const running = launch(box.flags, { KUBECONFIG: await cluster.kubeconfigWith(roles) });
  onTestFinished(() => running.stop());
  await expect.poll(() => box.get(Backup, 'nightly')).toHaveCondition('Ready', { status: true });
  await box.remove(Backup, 'nightly');
  await expect.poll(() => box.get(Backup, 'nightly')).toBeUndefined();

  expect(await running.stop('SIGTERM')).toMatchObject({ code: 0 });
  expect((await box.get(Lease, 'backups')).spec.holderIdentity).toBe('');
  const levels = running.output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).level);
  expect(new Set(levels)).toEqual(new Set(['info']));
});

test('with --service-account, what rbac prints can be applied as it is', async () => {
  const box = await withBackup();
  const flags = ['--namespace', box.namespace, '--service-account', `${box.namespace}/robot`];
  await cluster.kubectl(['apply', '-f', '-'], {
    input: (await command(['rbac', ...flags])).stdout,
  });
  const KUBECONFIG = await cluster.kubeconfigFor({
    serviceAccount: 'robot',
    namespace: box.namespace,
  });
  const running = launch(['--namespace', box.namespace], { KUBECONFIG });
  onTestFinished(() => running.stop());
  await expect.poll(() => box.get(Backup, 'nightly')).toHaveCondition('Ready', { status: true });
});

test('without --namespace, rbac prints a ClusterRole with no wildcard', async () => {
  const [{ kind, rules }] = documents((await command(['rbac'])).stdout);
  expect(kind).toBe('ClusterRole');
  expect(rules.map(({ resources, verbs }) => `${resources.join()}: ${verbs.join()}`)).toEqual([
    'configmaps: get,list,watch',
    'events: create,patch',
    'secrets: get,list,watch,create,patch,delete',
    'backups: get,list,watch,patch',
    'backups/finalizers: update',
    'backups/status: patch',
  ]);
});

test("plan prints each write and its reason, sends none, and keeps a Secret's data out", async () => {
  const box = await withBackup();
  const { code, stdout } = await command(['plan', ...box.flags], box.env);
  expect(code).toBe(0);
  expect(stdout).toContain('  Uses settings\n');
  expect(stdout).toContain(`  apply Secret ${box.namespace}/nightly: the job needs its key\n`);
  expect(stdout).toContain('  Normal event Prepared: The key is in place\n');
  expect(stdout).not.toContain('hunter2');
  expect(box.writes()).toEqual([]);
  expect(box.proxy.matching({ path: '/leases' })).toEqual([]);
  expect(await box.get(Secret, 'nightly')).toBeUndefined();
});

test('plan -o json is for scripts, and fails if an object could not be planned', async () => {
  const box = await withBackup();
  await box.create(Backup, 'orphan', { spec: { settings: 'nothing' } });
  const { code, stdout } = await command(['plan', '-o', 'json', ...box.flags], box.env);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    {
      object: `Backup ${box.namespace}/nightly`,
      writes: [
        {
          verb: 'patch',
          body: { metadata: { finalizers: ['backups.backups.example.com/finalizer'] } },
        },
        { verb: 'apply' },
        { verb: 'patch', subresource: 'status' },
      ],
    },
    { object: `Backup ${box.namespace}/orphan`, error: 'There is no nothing' },
  ]);
});

test('plan fails when it may not read, and does not say that there is nothing to do', async () => {
  const box = await withBackup();
  box.proxy.answer({ path: /\/backups$/ }, { status: 403 });
  expect(await command(['plan', ...box.flags], box.env)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Error: Cannot read Backup'),
  });
});

test('release refuses while a leader is live, previews on request, and then removes our finalizers', async () => {
  const box = await withBackup();
  const finalizers = async () => (await box.get(Backup, 'nightly')).metadata.finalizers;
  const running = launch(box.flags, box.env);
  onTestFinished(() => running.stop());
  await expect.poll(finalizers).toHaveLength(1);
  expect(await command(['release', '--namespace', box.namespace], box.env)).toMatchObject({
    code: 1,
    output: expect.stringContaining('backups is running'),
  });
  await running.stop();

  expect((await command(['release', '--dry-run', ...box.flags], box.env)).stdout).toContain(
    'patch Backup',
  );
  expect(await finalizers()).toHaveLength(1);
  expect(await command(['release', ...box.flags], box.env)).toMatchObject({ code: 0 });
  expect(await finalizers()).toBeUndefined();
});

test('release can stop the Deployment first, and waits for its last pod and for the Lease', async () => {
  const box = await withBackup();
  const running = launch(box.flags, box.env);
  onTestFinished(() => running.stop());
  const finalizers = async () => (await box.get(Backup, 'nightly')).metadata.finalizers;
  await expect.poll(finalizers).toHaveLength(1);
  const template = {
    metadata: { labels: { app: 'backups' } },
    spec: { containers: [{ name: 'main', image: 'backups' }] },
  };
  await box.create(Deployment, 'backups', {
    spec: { replicas: 2, selector: { matchLabels: template.metadata.labels }, template },
  });
  await box.create(Pod, 'standby', template);

  const releasing = command(['release', '--stop-deployment', 'backups', ...box.flags], box.env);
  const looksAt = (path) =>
    box.proxy.matching(({ path: asked, query }) => asked.endsWith(path) && query.labelSelector)
      .length;
  await expect.poll(() => looksAt('/pods')).toBeGreaterThan(1);
  expect((await box.get(Deployment, 'backups')).spec.replicas).toBe(0);
  await box.remove(Pod, 'standby');
  await expect.poll(() => looksAt('/leases')).toBeGreaterThan(1);
  expect(await finalizers()).toHaveLength(1);
  await running.stop();
  expect(await releasing).toMatchObject({ code: 0 });
  expect(await finalizers()).toBeUndefined();
});

test('with no credentials it says so', async () => {
  const env = { KUBECONFIG: undefined, KUBERNETES_SERVICE_HOST: undefined, HOME: folder };
  expect(await command([], env)).toMatchObject({
    code: 1,
    output: expect.stringContaining('No Kubernetes credentials'),
  });
});
