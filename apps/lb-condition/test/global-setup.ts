import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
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
  'infrastructure.cluster.x-k8s.io_awsclusters',
  'infrastructure.cluster.x-k8s.io_awsclustercontrolleridentities',
  'infrastructure.cluster.x-k8s.io_awsclusterroleidentities',
  'infrastructure.cluster.x-k8s.io_awsclusterstaticidentities',
].map((name) =>
  preferUpstream(fileURLToPath(new URL(`../../../stand-ins/${name}.yaml`, import.meta.url))),
);

// Only these tests use them, so UPSTREAM_CRDS need not have them.
const ownFolder = fileURLToPath(new URL('stand-ins', import.meta.url));
for (const file of readdirSync(ownFolder)) {
  const upstream = join(process.env.UPSTREAM_CRDS || ownFolder, file);
  crds.push(existsSync(upstream) ? upstream : join(ownFolder, file));
}

export default async function setUp(project: TestProject) {
  const [stopPlane, moto] = await Promise.all([
    withChart('lb-condition', {}, { crds })(project),
    startMoto(),
  ]);
  project.provide('moto', { endpoint: moto.endpoint, env: moto.env });
  return () => Promise.all([stopPlane(), moto.stop()]);
}
