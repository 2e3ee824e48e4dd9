// AWSClusters live and die beside their load balancers, while AWS fails too.
import { standIn } from '@deckhands/bench/programs';
import { Cluster } from '@deckhands/kit/kinds';
import { startMoto } from '@deckhands/testkit';
import type { Scenario } from '../../scenario.ts';
import { actionsOf, lastWord } from './actions.ts';
import { ambushesOf } from './ambushes.ts';
import { AWS_TIMEOUT_MS, startAwsLink } from './aws-link.ts';
import { Cloud } from './cloud.ts';
import { mistakesOn } from './end-state.ts';
import { invariantsOver } from './invariants.ts';
import * as world from './objects.ts';
import { AWSCluster, FORSAKEN, SITES } from './objects.ts';
import { Users } from './users.ts';

export const scenario: Scenario = {
  crds: [
    'cluster.x-k8s.io_clusters',
    'infrastructure.cluster.x-k8s.io_awsclusters',
    'infrastructure.cluster.x-k8s.io_awsclusterroleidentities',
  ].map((name) => standIn(`${name}.yaml`)),

  async setUp({ user, random, history, note, defer }) {
    const sites = [...SITES, FORSAKEN];
    const objects = [...world.SURROUNDINGS, ...[...sites, world.UNBUILT].map(world.awsClusterAt)];
    const starting = startMoto();
    defer(async () => (await starting).stop());
    const [moto] = await Promise.all([starting, ...objects.map((object) => user.apply(object))]);
    const link = await startAwsLink(moto);
    defer(() => link.proxy.stop());
    const cloud = new Cloud(moto, note);
    for (const site of sites) await cloud.create(site, 'target');

    const users = new Users(user);
    let isLockedOut = false;
    return {
      args: [
        '--poll-interval=700ms',
        '--transition-interval=350ms',
        '--grace-period=1s',
        `--aws-timeout=${AWS_TIMEOUT_MS}ms`,
        '--aws-requests-per-second=9999',
      ],
      env: link.proxy.env,
      actions: actionsOf(users, cloud, random),
      ambushes: ambushesOf(users, cloud, link, history),
      faults: link.faults,
      removable: [Cluster, world.RoleIdentity],
      shared: [{ kind: AWSCluster, conditions: true }],
      invariants: invariantsOver(cloud, link),
      finish() {
        isLockedOut = true;
        link.lockOut(FORSAKEN.region);
        return lastWord(users, cloud, random);
      },
      unsettled: (now) =>
        now
          .list(AWSCluster)
          .flatMap((each) =>
            mistakesOn(each, cloud, isLockedOut && each.metadata.name === FORSAKEN.name),
          ),
    };
  },
};
