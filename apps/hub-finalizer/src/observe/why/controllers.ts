// Guesses which controller removes a finalizer, and looks for it.
import { entry, kindOf, textAt, Unavailable, valueAt, type KubeObject } from '@deckhands/kit';
import { keyText, leaseExpiry } from '@deckhands/kit/internal';
import {
  ClusterRole,
  ClusterRoleBinding,
  DaemonSet,
  Deployment,
  Lease,
  StatefulSet,
} from '@deckhands/kit/kinds';
import { API_SERVER, CONTROLLER_MANAGER, knownFinalizer } from './finalizers.ts';
import type { Controller, Evidence } from './deletion.ts';
import type { Survey } from './survey.ts';

/** Field managers that name no program of their own, or one that only applies manifests. */
const ANYBODY = /^(kubectl.*|helm|manager|main|operator|controller|Go-http-client|node|unknown)$/i;
/** Parts of a domain that say nothing of whose it is. */
const COMMON =
  /^(finalizers?|com|io|org|net|dev|sh|(x-)?k8s|kubernetes|apps|batch|operator|cluster|infrastructure|.{0,2})$/;

/** A workload or Lease, which may be a controller's. */
interface Sign {
  /** Its names, as `words` gives them. */
  readonly names: string;
  /** A workload's ServiceAccount. */
  readonly account?: string;
  readonly isAlive: boolean;
  readonly evidence: Evidence;
}

/** Who probably removes a finalizer from an object. */
export async function controllerFor(
  survey: Survey,
  object: KubeObject,
  finalizer: string,
  known = knownFinalizer(finalizer)?.controller,
): Promise<Controller> {
  if (known === API_SERVER) return { name: known, state: 'Running' };
  if (known === CONTROLLER_MANAGER) return survey.once(controllerManager);
  const { signs, isComplete } = await survey.once(signsOfControllers);
  const { managers, names, isKindsOwn } = cluesTo(object, finalizer);
  const called = (clues: readonly string[]): Sign | undefined =>
    clues.flatMap((clue) => signs.find((each) => each.names.includes(words(clue))) ?? [])[0];
  const ofKind = async (): Promise<Sign | undefined> => {
    const accounts = isKindsOwn ? await statusWriters(survey, object) : [];
    return signs.find(({ account }) => account && accounts.includes(account));
  };
  const sign = known ? called([known]) : (called(managers) ?? (await ofKind()) ?? called(names));
  const guess = known ?? managers[0] ?? names[0];
  if (sign?.account) return shownBy(sign, known ?? sign.evidence.name);
  if (sign) return shownBy(sign, guess ?? finalizer);
  return { name: guess ?? finalizer, state: guess && isComplete ? 'NotFound' : 'Unknown' };
}

/** What a finalizer's controller may be called, with the best guess first. */
function cluesTo(
  object: KubeObject,
  finalizer: string,
): { managers: string[]; names: string[]; isKindsOwn: boolean } {
  const path = ['fieldsV1', 'f:metadata', 'f:finalizers', `v:${JSON.stringify(finalizer)}`];
  const managers = (object.metadata.managedFields ?? [])
    .filter((fields) => valueAt(fields, path))
    .flatMap((fields) => textAt(fields, ['manager']) ?? [])
    .filter((manager) => !ANYBODY.test(manager));
  const [domain = ''] = finalizer.split('/');
  const { group } = kindOf(object);
  const site = (name: string): string => name.split('.').slice(-2).join('.');
  const isKindsOwn = group.includes('.') && (!domain.includes('.') || site(domain) === site(group));
  const partsOf = (name: string): string[] => name.split('.').filter((part) => !COMMON.test(part));
  const domains = (isKindsOwn ? [domain, group] : [domain]).filter((it) => partsOf(it).length > 0);
  return { managers, names: [...new Set([...domains, ...domains.flatMap(partsOf)])], isKindsOwn };
}

/** The accounts that a role lets write a kind's status by name, as its own controller does. */
async function statusWriters(survey: Survey, object: KubeObject): Promise<string[]> {
  const { group = '', plural } = survey.served(kindOf(object)) ?? {};
  const [roles = [], bindings = []] = await survey.once(clusterRights);
  const writing = roles.filter(({ rules }) =>
    rules?.some(
      ({ apiGroups, resources, verbs }) =>
        apiGroups?.includes(group) &&
        resources?.includes(`${plural}/status`) &&
        verbs.some((verb) => ['patch', 'update', '*'].includes(verb)),
    ),
  );
  return bindings
    .filter(({ roleRef }) => writing.some(({ metadata }) => metadata.name === roleRef.name))
    .flatMap(({ subjects = [] }) => subjects.map(keyText));
}

function clusterRights(
  survey: Survey,
): Promise<[ClusterRole[] | undefined, ClusterRoleBinding[] | undefined]> {
  return Promise.all([survey.list(ClusterRole), survey.list(ClusterRoleBinding)]);
}

/** Text in which a search for other `words` matches only whole words. */
function words(text: string): string {
  return ` ${text.toLowerCase().replaceAll(/[^a-z0-9]+/g, ' ')} `;
}

function shownBy({ isAlive, evidence }: Sign, name: string): Controller {
  return { name, state: isAlive ? 'Running' : 'Down', evidence };
}

async function controllerManager(survey: Survey): Promise<Controller> {
  const name = CONTROLLER_MANAGER;
  const lease = await survey.get(Lease, { namespace: 'kube-system', name });
  if (!lease || lease instanceof Unavailable) return { name, state: 'Unknown' };
  return shownBy(signOfLease(lease), name);
}

async function signsOfControllers(survey: Survey): Promise<{ signs: Sign[]; isComplete: boolean }> {
  const [leases, ...workloads] = await Promise.all([
    survey.list(Lease, { fieldSelector: 'metadata.namespace!=kube-node-lease' }),
    survey.list(Deployment),
    survey.list(StatefulSet),
    survey.list(DaemonSet),
  ]);
  // A project's shortest name is usually its controller's, and the longer ones its helpers'.
  const ofWorkloads = workloads
    .flatMap((list) => list?.map(signOfWorkload) ?? [])
    .toSorted((a, b) => a.evidence.name.length - b.evidence.name.length);
  return {
    signs: [...ofWorkloads, ...(leases?.map(signOfLease) ?? [])],
    isComplete: [leases, ...workloads].every(Boolean),
  };
}

function signOfWorkload({
  kind,
  metadata,
  spec,
  status,
}: Deployment | StatefulSet | DaemonSet): Sign {
  const { name, namespace, labels } = metadata;
  const ready = Number(valueAt(status, ['readyReplicas']) ?? valueAt(status, ['numberReady']) ?? 0);
  const images = spec?.template.spec?.containers.map(({ image = '' }) =>
    image.replace(/^.*\//, ''),
  );
  const names = [name, entry(labels, 'app.kubernetes.io/name') ?? '', ...(images ?? [])];
  return {
    names: names.map(words).join(''),
    account: keyText({ namespace, name: spec?.template.spec?.serviceAccountName ?? 'default' }),
    isAlive: ready > 0,
    evidence: { kind, namespace, name, message: ready > 0 ? 'is ready' : 'has no ready Pod' },
  };
}

function signOfLease(lease: Lease): Sign {
  const { name, namespace } = lease.metadata;
  const isAlive = leaseExpiry(lease) > Date.now();
  return {
    names: words(name) + words(lease.spec?.holderIdentity ?? ''),
    isAlive,
    evidence: { kind: 'Lease', namespace, name, message: isAlive ? 'is held' : 'has run out' },
  };
}
