// charts/gitops/argo-cd.yaml, with its URL changed, and as its comment says for another operator.
import { readFileSync } from 'node:fs';
import { inChart } from '@deckhands/charts/vitest';
import { waitFor } from '@deckhands/testkit';
import { beforeAll, expect, test } from 'vitest';
import { serveRepository } from '../src/git.ts';
import { deploymentOf, runHookPod, runOperatorPod } from '../src/kubelet.ts';
import { refresh, startArgoCd } from '../src/rigs/argo-cd.ts';
import { aggregate, cronJob, pausePolicy } from './manifests.ts';

const REFRESH = 'argocd.argoproj.io/refresh';

let stage, user, example;
const now = (object) => () => user.get(object);
/** Argo CD does not track CRDs, so it would notice only minutes later that one is established. */
const refreshed = (app) => async () => {
  await refresh(user, app);
  await waitFor('the refresh', async () => !(await user.get(app)).metadata.annotations?.[REFRESH]);
  return user.get(app);
};
const SETTLED = {
  status: {
    sync: { status: 'Synced' },
    health: { status: 'Healthy' },
    operationState: { phase: 'Succeeded' },
  },
};

beforeAll(async () => {
  stage = await startArgoCd();
  user = stage.user;
  const repository = await serveRepository();
  repository.add(inChart('.'), 'charts');
  await repository.commit();
  example = readFileSync(inChart('gitops', 'argo-cd.yaml'), 'utf8').replace(
    /https:\/\/git\.example\.com\S+/,
    repository.url,
  );
});

test('Argo CD installs status-aggregator, sees no drift in it, and leaves its CRDs when deleted', async () => {
  const [app] = await user.apply(example);
  const operator = await runOperatorPod(stage, 'status-aggregator');
  await expect.poll(refreshed(app)).toMatchObject(SETTLED);
  const [itself] = await user.apply([aggregate('itself', [deploymentOf('status-aggregator')])]);
  await expect.poll(now(itself)).toHaveCondition('Ready', { status: true });

  const { startedAt } = (await user.get(app)).status.operationState;
  const rule = { apiGroups: ['example.com'], resources: ['widgets'], verbs: ['get'] };
  const role = (metadata) => ({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata,
  });
  const labels = { 'deckhands.dev/aggregate-to-status-aggregator': 'true' };
  await user.apply([{ ...role({ name: 'widgets', labels }), rules: [rule] }]);
  await expect
    .poll(now(role({ name: 'status-aggregator-aggregated' })))
    .toMatchObject({ rules: [rule] });
  expect(await refreshed(app)()).toMatchObject(SETTLED);
  expect(await user.get(app)).toMatchObject({ status: { operationState: { startedAt } } });

  await operator.stop();
  await user.delete(app);
  await expect.poll(now(app)).toBeUndefined();
  expect(await user.get(deploymentOf('status-aggregator'))).toBeUndefined();
  expect(await user.get(itself)).toBeDefined();
});

test("deleting pause-handler's Application runs the hook, and leaves the CRDs and the pause", async () => {
  const [app] = await user.apply(
    example.replaceAll('status-aggregator', 'pause-handler').replace('workloads', 'cronjob'),
  );
  const operator = await runOperatorPod(stage, 'pause-handler');
  await expect.poll(refreshed(app)).toMatchObject(SETTLED);
  const [backup] = await user.apply([cronJob('backup', 'default')]);
  const [policy] = await user.apply([pausePolicy('freeze', [backup])]);
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

  await user.delete(app);
  await runHookPod(stage, 'pause-handler', operator);
  await expect.poll(now(app)).toBeUndefined();
  expect(await user.get(deploymentOf('pause-handler'))).toBeUndefined();
  expect((await user.get(policy)).metadata.finalizers).toBeUndefined();
  expect(await user.get(backup)).toMatchObject({ spec: { suspend: true } });
  const roles = {
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'Role',
    namespace: 'deckhands',
  };
  await expect.poll(() => user.list(roles)).toEqual([]);
});
