import { fileURLToPath } from 'node:url';
import { preferUpstream, startMoto, type Env } from '@deckhands/testkit';
import { withChart } from '@deckhands/charts/vitest';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    moto: { endpoint: string; env: Env };
  }
}

const crds = [
  'cluster.x-k8s.io_clusters',
  'cluster.x-k8s.io_machines',
  'controlplane.cluster.x-k8s.io_awsmanagedcontrolplanes',
  'infrastructure.cluster.x-k8s.io_awsclusters',
  'infrastructure.cluster.x-k8s.io_awsclustercontrolleridentities',
  'infrastructure.cluster.x-k8s.io_awsclusterroleidentities',
  'infrastructure.cluster.x-k8s.io_awsclusterstaticidentities',
].map((name) =>
  preferUpstream(fileURLToPath(new URL(`../../../stand-ins/${name}.yaml`, import.meta.url))),
);

export default async function setUp(project: TestProject) {
  const [stopPlane, moto] = await Promise.all([
    withChart('lb-condition', {}, { crds })(project),
    startMoto(),
  ]);
  project.provide('moto', { endpoint: moto.endpoint, env: moto.env });
  return () => Promise.all([stopPlane(), moto.stop()]);
}
