// Everything that one seed runs on.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { crdsOf } from '@deckhands/bench/programs';
import { connect, textAt } from '@deckhands/kit';
import { Lease } from '@deckhands/kit/kinds';
import { startControlPlane, startProxy, tempFolder, type ProxiedRequest } from '@deckhands/testkit';
import { createAccount, HOME, TokenFile } from './account.ts';
import { History, READABLE_STORAGE } from './history/history.ts';
import { Replica } from './replica.ts';
import type { Play, Scenario, Stage } from './scenario.ts';

const SHORT_TIMERS = ['--leader-elect-lease-duration=3s', '--watch-timeout=2s'];

/** Which program to run, and in which world. */
export interface Subject {
  readonly operator: string;
  readonly bundle: string;
  readonly scenario: Scenario;
}

/** A control plane with a scenario in it, and two replicas of the operator. */
export interface Rig extends Stage {
  readonly operator: string;
  readonly play: Play;
  readonly token: TokenFile;
  readonly replicas: readonly [Replica, Replica];
  /** The replica that holds the Lease, if one does. */
  readonly leader: () => Replica | undefined;
  /** Whether a request is about that Lease. */
  readonly isElection: (request: ProxiedRequest) => boolean;
  /** Whether a request is any other write. */
  readonly isWrite: (request: ProxiedRequest) => boolean;
}

/** Starts a rig, which `defer` takes down. */
export async function startRig(
  { operator, bundle, scenario }: Subject,
  given: Pick<Stage, 'random' | 'note' | 'defer'>,
): Promise<Rig> {
  const { defer } = given;
  const cluster = await startControlPlane({
    crds: [await crdsOf(operator), ...(scenario.crds ?? [])].filter(Boolean),
    controllerManager: scenario.controllerManager,
    apiServerFlags: READABLE_STORAGE,
  });
  defer(() => cluster.stop());
  const history = new History(cluster.etcdUrl);
  defer(() => history.close());
  const user = await connect({ kubeconfig: cluster.kubeconfig, fieldManager: 'user' });
  defer(() => user.close());
  await history.caughtUp();

  const stage = { ...given, cluster, history, user };
  given.note('The scenario is being set up');
  const play = await scenario.setUp({ ...stage, random: given.random.fork('scenario') });
  const command = [bundle, ...SHORT_TIMERS, ...(play.args ?? [])];
  const rbac = [...command, 'rbac', `--service-account=${HOME.namespace}/${HOME.name}`];
  const { stdout } = await promisify(execFile)(process.execPath, rbac);
  await createAccount(user, stdout, scenario.rules);
  const folder = tempFolder();
  defer(() => folder.remove());
  const token = new TokenFile(folder.path, user);
  await token.rotate();

  const startReplica = async (name: string): Promise<Replica> => {
    const proxy = await startProxy(cluster);
    defer(() => proxy.stop());
    const env = { ...play.env, KUBECONFIG: token.kubeconfigFor(proxy) };
    const replica = new Replica({ name, proxy, command, env });
    defer(() => replica.stop());
    return replica;
  };
  const replicas = [await startReplica('replica A'), await startReplica('replica B')] as const;

  const isElection = ({ path, body }: ProxiedRequest): boolean =>
    path.endsWith(`/namespaces/${HOME.namespace}/leases/${operator}`) ||
    (path.endsWith('/leases') && body.includes('deckhands.dev/leader-of'));
  return {
    ...stage,
    operator,
    play,
    token,
    replicas,
    isElection,
    // An access review is a question, although it is a POST.
    isWrite: (request) =>
      request.method !== 'GET' && !isElection(request) && !request.path.endsWith('accessreviews'),
    leader() {
      const lease = history.now.get(Lease, { namespace: HOME.namespace, name: operator });
      const holder = textAt(lease, ['spec', 'holderIdentity']);
      return replicas.find(({ identity }) => holder && identity === holder);
    },
  };
}
