// No pod runs here, so these play the kubelet and the workload controllers.
import { prepare } from '@deckhands/charts/vitest';
import { waitFor, type TestProcess } from '@deckhands/testkit';
import * as z from 'zod';
import type { Stage } from './cluster.ts';
import type { KubeObject } from './objects.ts';
import { resultOf, scratchFolder, startOurs } from './programs.ts';
import type { User } from './user.ts';

const Deployment = z.object({
  metadata: z.object({ generation: z.number() }),
  spec: z.object({ replicas: z.number() }),
});

/** Reports that a Deployment's present generation has rolled out, with this many pods available. */
export async function rollOut(
  user: User,
  deployment: KubeObject,
  available?: number,
): Promise<void> {
  const { metadata, spec } = Deployment.parse(await appeared(user, deployment));
  const ready = available ?? spec.replicas;
  await user.patch(deployment, {
    status: {
      observedGeneration: metadata.generation,
      replicas: spec.replicas,
      updatedReplicas: spec.replicas,
      readyReplicas: ready,
      availableReplicas: ready,
      conditions: [
        { type: 'Available', status: ready === spec.replicas ? 'True' : 'False' },
        { type: 'Progressing', status: 'True', reason: 'NewReplicaSetAvailable' },
      ],
    },
  });
}

/** Runs the Deployment that somebody installs from an operator's chart, and reports it ready. */
export async function runOperatorPod(stage: Stage, name: string): Promise<TestProcess> {
  const operator = await runPod(stage, name, deploymentOf(name), 'Deployment');
  const [, probes] = await operator.waitForOutput(/"probes":"(.+?)"/);
  await operator.waitUntil('readiness', async () => (await fetch(`${probes}/readyz`)).ok);
  await rollOut(stage.user, deploymentOf(name));
  await meetBudget(stage.user, name);
  return operator;
}

/** Runs the Job of a chart's uninstall hook, ends `operator` when told to, and reports success. */
export async function runHookPod(stage: Stage, name: string, operator: TestProcess): Promise<void> {
  const { user } = stage;
  const metadata = { name: `${name}-release`, namespace: 'deckhands' };
  const job = { apiVersion: 'batch/v1', kind: 'Job', metadata };
  const hook = await runPod(stage, name, job, 'Job');
  await hook.waitUntil(
    'the Deployment to be scaled to 0',
    async () => Deployment.parse(await user.get(deploymentOf(name))).spec.replicas === 0,
  );
  await operator.stop();
  const { code, output } = await resultOf(hook);
  if (code !== 0) throw new Error(`The uninstall hook failed:\n${output}`);

  const now = new Date().toISOString();
  const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
  await user.patch(job, {
    status: { startTime: now, completionTime: now, succeeded: 1, conditions },
  });
}

/** The Deployment of an operator's chart. */
export function deploymentOf(name: string): KubeObject {
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name, namespace: 'deckhands' } };
}

/** Gives a status to the PodDisruptionBudget that a chart with two replicas has. */
async function meetBudget(user: User, name: string): Promise<void> {
  const budget = { ...deploymentOf(name), apiVersion: 'policy/v1', kind: 'PodDisruptionBudget' };
  if (!(await user.get(budget))) return;
  const counts = { expectedPods: 2, currentHealthy: 2, desiredHealthy: 1, disruptionsAllowed: 1 };
  const allowed = { type: 'DisruptionAllowed', status: 'True', reason: 'SufficientPods' };
  const conditions = [{ ...allowed, message: '', lastTransitionTime: new Date().toISOString() }];
  await user.patch(budget, { status: { observedGeneration: 1, ...counts, conditions } });
}

async function runPod(
  { cluster, user }: Stage,
  name: string,
  workload: KubeObject,
  kind: 'Deployment' | 'Job',
): Promise<TestProcess> {
  const live = await appeared(user, workload);
  const { kubeconfig, args } = await prepare(cluster, [live], kind, scratchFolder());
  return startOurs(name, args, { KUBECONFIG: kubeconfig });
}

function appeared(user: User, object: KubeObject): Promise<KubeObject> {
  const description = `the ${object.kind} ${object.metadata.name}`;
  return waitFor(description, () => user.get(object), { timeoutMs: 180_000 });
}
