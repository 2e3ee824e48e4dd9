// The cluster, the operator and the two CRDs, as a test file sets them up.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { sharedChart } from '@deckhands/charts/vitest';
import { connect, kindOf, reference } from '@deckhands/kit';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { startProxy, waitFor } from '@deckhands/testkit';
import { sharedCluster } from '@deckhands/testkit/vitest';
import { afterAll, beforeAll, describe, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { remediationWatcher } from '../src/operator.ts';
import { FENCE, METAL3, olderCrd, ownCrd, REPLACE, SNR, upstreamCrd } from './crds.ts';

export const cluster = sharedCluster();
export const client = await connect({ kubeconfig: cluster.kubeconfig });

export const pathOf = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
export const objectsIn = (file) =>
  parseAllDocuments(readFileSync(pathOf(file), 'utf8')).map((document) => document.toJS());

const rule = (remediator, suffix, verbs) => ({
  apiGroups: [kindOf(remediator).group],
  resources: [`${remediator.kind.toLowerCase()}${suffix}s`],
  verbs,
});

/** The chart's account, with its aggregated role filled as remediators fill it. */
async function leastRights() {
  await client.apply({
    apiVersion: 'rbac.authorization.k8s.io/v1',
    kind: 'ClusterRole',
    metadata: {
      name: 'remediators',
      labels: { 'rbac.ext-remediation/aggregate-to-ext-remediation': 'true' },
    },
    rules: [SNR, METAL3, FENCE, REPLACE].flatMap((remediator) => [
      rule(remediator, '', ['get', 'list', 'watch', 'create', 'patch', 'delete']),
      rule(remediator, 'template', remediator === FENCE ? ['get'] : ['get', 'list', 'watch']),
    ]),
  });
  const file = sharedChart().kubeconfig;
  const operator = await connect({ kubeconfig: file });
  await waitFor('the role to be aggregated', () => operator.list(kindOf(SNR)));
  operator.close();
  return file;
}

export const kubeconfig = await leastRights();

/** Runs the operator in this process, through a fault proxy. */
export async function startOperator(settings = {}) {
  const proxy = await startProxy(kubeconfig);
  const running = await remediationWatcher.start({
    kubeconfig: proxy.kubeconfig,
    leaderElect: false,
    logLevel: process.env.LOG_LEVEL ?? 'silent',
    ...settings,
  });
  const stop = async () => {
    proxy.clearFaults();
    await running.stop();
    await proxy.stop();
  };
  return { proxy, metricsUrl: running.metricsUrl, stop };
}

/** One operator for the enclosing suite. */
export function useOperator(settings) {
  const operator = {};
  beforeAll(async () => void Object.assign(operator, await startOperator(settings)));
  afterAll(() => operator.stop());
  return operator;
}

export const startBundle = (args, config = kubeconfig) =>
  sharedChart().start(args, { KUBECONFIG: config });

const CRDS = { our: ownCrd, "NHC's": upstreamCrd, "an older NHC's": olderCrd };

/** Puts our CRD or NHC's in place, and waits until the server validates by it. */
export async function installCheckCrd(which) {
  const { metadata, spec } = await CRDS[which]();
  const crd = reference(CustomResourceDefinition, metadata);
  await client.patch(crd, { merge: { spec: { versions: spec.versions } } });
  const bare = {
    apiVersion: 'remediation.medik8s.io/v1alpha1',
    kind: 'NodeHealthCheck',
    metadata: { name: 'probe' },
    spec: {},
  };
  await waitFor(`${which} CRD`, () =>
    client.create(bare, { dryRun: true }).then(
      () => which !== 'our',
      (error) => which === 'our' && error.code === 422,
    ),
  );
}

/** Declares a suite twice, once for each CRD. */
export function withEachCrd(suite) {
  describe.each(['our', "NHC's"])('on %s CRD', (which) => {
    beforeAll(() => installCheckCrd(which));
    suite(which);
  });
}

const realNow = Date.now;

/** Moves this process's time of day, and so an operator's that runs in it, until the test ends. */
export function shiftWallClock({ onTestFinished }, milliseconds) {
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => realNow() + milliseconds);
  onTestFinished(() => clock.mockRestore());
}
