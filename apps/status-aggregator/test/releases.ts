// Releases as Helm, Flux and Argo CD record them, and pods as a kubelet reports them.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findTool, startProcess } from '@deckhands/testkit';
import { expect } from 'vitest';
import { stringify } from 'yaml';
import { client, cluster, podTemplate, setStatus, settled } from './harness.ts';

export const configMap = (name: string, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
});

export const deployment = (name: string, metadata = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, ...metadata },
  spec: {
    replicas: 3,
    selector: { matchLabels: { app: name } },
    template: { ...podTemplate(), metadata: { labels: { app: name } } },
  },
});

export const job = (name: string, spec = {}, metadata = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, ...metadata },
  spec: { template: { spec: { ...podTemplate().spec, restartPolicy: 'Never' } }, ...spec },
});

export const yamlOf = (objects: object[]) => objects.map((each) => stringify(each)).join('---\n');

/** Installs or upgrades a release of these objects with the real Helm. */
export async function helmInstall(namespace: string, name: string, objects: object[], code = 0) {
  const home = mkdtempSync(join(tmpdir(), 'chart-'));
  try {
    mkdirSync(join(home, 'chart/templates'), { recursive: true });
    writeFileSync(join(home, 'chart/Chart.yaml'), '{apiVersion: v2, name: app, version: 1.0.0}');
    writeFileSync(join(home, 'chart/templates/all.yaml'), yamlOf(objects));
    const helm = startProcess(
      findTool('helm'),
      [
        'upgrade',
        '--install',
        name,
        join(home, 'chart'),
        '-n',
        namespace,
        '--set=password=hunter2',
      ],
      { env: { KUBECONFIG: cluster.kubeconfig, HOME: home } },
    );
    expect({ ...(await helm.exited), output: helm.output }).toMatchObject({ code });
  } finally {
    rmSync(home, { recursive: true });
  }
}

export const FLUX = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' };

/** A Kustomization that has applied the objects with these ids. */
export async function createKustomization(metadata, ids: string[]) {
  const spec = { interval: '1m', prune: true, sourceRef: { kind: 'GitRepository', name: 'x' } };
  const ready = { type: 'Ready', status: 'True', reason: 'ReconciliationSucceeded', message: '' };
  return setStatus(await client.create({ ...FLUX, metadata, spec }), {
    observedGeneration: 1,
    conditions: [{ ...ready, lastTransitionTime: '2030-01-01T00:00:00Z', observedGeneration: 1 }],
    inventory: { entries: ids.map((id) => ({ id, v: 'v1' })) },
  });
}

export const crashing = (restartCount: number) => ({
  restartCount,
  state: { waiting: { reason: 'CrashLoopBackOff', message: 'back-off 40s restarting' } },
  lastState: { terminated: { exitCode: 1, reason: 'Error' } },
});

/** Gives a Deployment no available pod, and one whose container has this status. */
export async function breakDeployment({ name, namespace }, container: object) {
  const labels = { app: name };
  const pod = await client.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${name}-1`, namespace, labels },
    spec: podTemplate().spec,
  });
  await setStatus(pod, {
    phase: 'Running',
    containerStatuses: [
      { name: 'app', image: 'app:1', ready: false, restartCount: 0, ...container },
    ],
  });
  await setStatus(deployment(name, { namespace }), settled(0));
  return pod;
}
