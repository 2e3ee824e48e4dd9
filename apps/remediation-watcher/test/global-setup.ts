import { fileURLToPath } from 'node:url';
import { preferUpstream } from '@deckhands/testkit';
import { withChart } from '@deckhands/charts/vitest';
import { asText, ownCrd, remediatorCrds } from './crds.ts';

const selfNodeRemediation = ['selfnoderemediations', 'selfnoderemediationtemplates'].map((plural) =>
  preferUpstream(
    fileURLToPath(
      new URL(
        `../../../stand-ins/self-node-remediation.medik8s.io_${plural}.yaml`,
        import.meta.url,
      ),
    ),
  ),
);

// Tests swap the CRD for NHC's, and clean up checks that are still remediating.
const values = {
  crds: { skip: ['nodehealthchecks.remediation.medik8s.io'] },
  admissionPolicy: { enabled: false },
  rbac: { presets: { nodeActions: true } },
};

export default withChart('remediation-watcher', values, async () => ({
  crds: [...selfNodeRemediation, ...[await ownCrd(), ...remediatorCrds].map(asText)],
  controllerManager: true,
}));
