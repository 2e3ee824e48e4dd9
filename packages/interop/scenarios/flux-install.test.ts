// One story, in order: charts/gitops/flux.yaml, with only its URL changed.
import { readFileSync } from 'node:fs';
import { inChart } from '@deckhands/charts/vitest';
import { beforeAll, expect, test } from 'vitest';
import { serveRepository } from '../src/git.ts';
import { deploymentOf, runHookPod, runOperatorPod } from '../src/kubelet.ts';
import { reconcileRequest, startFlux } from '../src/rigs/flux.ts';
import { configMap, pausePolicy } from './manifests.ts';

let stage, user, repository, source, release, operator, policy, target;
const now = (object) => () => user.get(object);

beforeAll(async () => {
  stage = await startFlux();
  user = stage.user;
  repository = await serveRepository();
  repository.add(inChart('.'), 'charts');
  await repository.commit();
});

test('Flux installs pause-handler, which can then suspend a Flux object', async () => {
  const example = readFileSync(inChart('gitops', 'flux.yaml'), 'utf8');
  [source, release] = await user.apply(
    example.replace(/https:\/\/git\.example\.com\S+/, repository.url),
  );
  operator = await runOperatorPod(stage, 'pause-handler');
  await expect
    .poll(now(release))
    .toHaveCondition('Ready', { status: true, reason: 'InstallSucceeded' });

  [target] = await user.apply([
    { ...source, metadata: { name: 'other', namespace: 'default' }, status: undefined },
  ]);
  [policy] = await user.apply([pausePolicy('freeze', [target])]);
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
});

test('a commit outside charts is an upgrade that restarts no pod', async () => {
  const { spec } = await user.get(deploymentOf('pause-handler'));
  await repository.commit({ 'elsewhere/settings.yaml': configMap('settings', 'default') });
  await user.patch(source, { metadata: reconcileRequest() });

  await expect
    .poll(now(release))
    .toHaveCondition('Ready', { status: true, reason: 'UpgradeSucceeded' });
  expect((await user.get(deploymentOf('pause-handler'))).spec).toEqual(spec);
});

test('deleting the HelmRelease runs the hook, and leaves the CRDs and the pause', async () => {
  expect((await user.get(policy)).metadata.finalizers).toHaveLength(1);
  await user.delete(release);
  await runHookPod(stage, 'pause-handler', operator);

  await expect.poll(now(release)).toBeUndefined();
  expect(await user.get(deploymentOf('pause-handler'))).toBeUndefined();
  expect((await user.get(policy)).metadata.finalizers).toBeUndefined();
  expect(await user.get(target)).toMatchObject({ spec: { suspend: true } });
});
