// The demo's theatre. testkit ends all of it when this process ends, however it does.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { startControlPlane, startProcess, type ControlPlane } from '@deckhands/testkit';
import { bundleOf, type Scene } from './stage.ts';
import { filesOf, standIns, startAws, type Theatre } from './theatre.ts';

/** A control plane, an AWS emulator, and a process for each scene's operator. */
export interface LocalTheatre extends Theatre {
  readonly cluster: ControlPlane;
  close(): Promise<void>;
}

/** Resolves once every operator leads. */
export async function openLocalTheatre(scenes: readonly Scene[]): Promise<LocalTheatre> {
  const [cluster, aws] = await Promise.all([
    Promise.all(scenes.map(({ operator }) => crdsOf(operator))).then((own) =>
      startControlPlane({ crds: [...standIns(), ...own.filter(Boolean)], controllerManager: true }),
    ),
    startAws(),
  ]);
  const env = { KUBECONFIG: cluster.kubeconfig };
  const cast = scenes.map((scene) => ({
    scene,
    files: filesOf(scene.operator),
    operator: startProcess(process.execPath, [bundleOf(scene.operator), ...(scene.flags ?? [])], {
      env,
    }),
  }));
  await Promise.all(cast.map(({ operator }) => operator.waitForOutput(/"msg":"Leading"/)));
  return {
    cluster,
    aws,
    cast,
    async close() {
      await Promise.all(cast.map(({ operator }) => operator.stop()));
      await Promise.all([cluster.stop(), aws.stop()]);
    },
  };
}

/** An operator's own CRDs, as YAML. */
async function crdsOf(operator: string): Promise<string> {
  return (await promisify(execFile)(process.execPath, [bundleOf(operator), 'crds'])).stdout;
}
