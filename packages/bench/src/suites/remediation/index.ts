import { join } from 'node:path';
import type { TestProcess } from '@deckhands/testkit';
import { range } from '../../inputs.ts';
import { createNodes } from '../../nodes.ts';
import { bundleOf, crdsOf, standIn, startScript } from '../../programs.ts';
import type { Suite } from '../../suite.ts';
import { prepareNhc } from './nhc.ts';
import { createFixtures, OURS } from './objects.ts';
import { runTrial } from './trial.ts';

const FLAGS = ['--leader-elect=false', '--log-level=error'];

/** remediation-watcher and, with `--peer`, NHC take turns on one server. */
export const remediation: Suite = {
  name: 'remediation',
  description: 'remediation-watcher beside NHC, by Nodes',
  sizes: [100, 1000, 5000],
  tinySize: 4,

  async crds() {
    const upstream = process.env.UPSTREAM_CRDS;
    // Records are part of what a failure costs, so their CRD is there beside NHC's too.
    const [checks = '', ...others] = (await crdsOf(OURS)).split(/^---\n/m);
    return [
      standIn('self-node-remediation.medik8s.io_selfnoderemediations.yaml'),
      standIn('self-node-remediation.medik8s.io_selfnoderemediationtemplates.yaml'),
      upstream ? join(upstream, 'remediation.medik8s.io_nodehealthchecks.yaml') : checks,
      ...others,
    ];
  },

  async run(bench) {
    const { client, cluster, peer, seed, size } = bench;
    if (size < 2) throw new Error('The remediation suite needs at least 2 Nodes');
    const sides = new Map<string, () => TestProcess>();
    sides.set(OURS, () => startScript(cluster, bundleOf(OURS), FLAGS));
    if (peer) sides.set('NHC', await prepareNhc(cluster, peer));

    await createFixtures(client);
    await createNodes(client, seed, size);
    for (const _ of range(bench.repeats)) {
      for (const [side, start] of sides) await runTrial(bench, side, start);
    }
  },
};
