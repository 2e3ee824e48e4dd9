// What keeps one pod from being ready. No message has a count or a time, which would cost writes,
// nor a container's last words, which may hold a secret.
import { conditionsOf, getCondition, listAt, textAt, valueAt } from '@deckhands/kit';

/**
 * From bad to worst: something is `failing` and is being retried, is `doubtful` unless it waits for
 * another part, or is `hopeless` until somebody changes it.
 */
export const OUTLOOKS = ['failing', 'doubtful', 'hopeless'] as const;

/** One of {@link OUTLOOKS}. */
export type Outlook = (typeof OUTLOOKS)[number];

/** Why a pod is not ready. With no outlook, it may be starting as any pod does. */
export interface Trouble {
  readonly reason?: string;
  readonly message: string;
  readonly outlook?: Outlook;
}

const DOUBTFUL_RESTARTS = 3;
const HOPELESS_RESTARTS = 5;
const NO_SUCH_IMAGE = /not ?found|manifest unknown|does not exist|access denied/i;
const REGISTRY_TROUBLE =
  /timeout|deadline|too ?many ?requests|QPS|connection re|unavailable|bad gateway|internal server|EOF/i;

/** Orders troubles, the worst first. */
export function worstFirst(a: Trouble, b: Trouble): number {
  const rank = ({ outlook, reason }: Trouble): number =>
    outlook ? OUTLOOKS.indexOf(outlook) : reason ? -1 : -2;
  return rank(b) - rank(a);
}

/** The worst of a pod's troubles, if it has any. */
export function troubleOf(pod: object): Trouble | undefined {
  const conditions = conditionsOf(pod);
  const ready = getCondition(conditions, 'Ready');
  if (ready?.status === 'True' || textAt(pod, ['status', 'phase']) === 'Succeeded')
    return undefined;
  const scheduled = getCondition(conditions, 'PodScheduled');
  if (scheduled?.reason === 'Unschedulable') {
    return { reason: scheduled.reason, message: `cannot be scheduled: ${scheduled.message}` };
  }
  const troubles = ['initContainer', 'container'].flatMap((sort) =>
    listAt(pod, ['status', `${sort}Statuses`]).flatMap((status) => {
      const name = textAt(status, ['name']);
      const spec = listAt(pod, ['spec', `${sort}s`]).find((it) => textAt(it, ['name']) === name);
      const found = inContainer(pod, spec, status, ready?.lastTransitionTime);
      const subject = sort === 'container' ? 'container' : 'init container';
      return found ? [{ ...found, message: `${subject} ${name} ${found.message}` }] : [];
    }),
  );
  return troubles.toSorted(worstFirst)[0];
}

function inContainer(
  pod: object,
  spec: unknown,
  status: unknown,
  unreadySince = '',
): Trouble | undefined {
  if (valueAt(status, ['ready']) === true) return undefined;
  const wait = textAt(status, ['state', 'waiting', 'reason']);
  if (wait === 'CrashLoopBackOff') return crashLoop(spec, status);
  if (wait !== undefined) return waiting(wait, spec, status);

  const end = valueAt(status, ['state', 'terminated']);
  const restarts = restartsOf(status);
  if (end) {
    const isRestarted = textAt(pod, ['spec', 'restartPolicy']) !== 'Never' && restarts > 0;
    if (isRestarted) return crashLoop(spec, status);
    return valueAt(end, ['exitCode']) === 0 ? undefined : { message: `ended with ${exitOf(end)}` };
  }
  const startedAt = textAt(status, ['state', 'running', 'startedAt']);
  if (startedAt === undefined) return undefined;
  // It runs between crashes too. This time it may stay up.
  if (restarts > 1 && unreadySince <= startedAt) {
    return { ...crashLoop(spec, status), outlook: 'failing' };
  }
  return running(spec, status);
}

function restartsOf(status: unknown): number {
  return Number(valueAt(status, ['restartCount']) ?? 0);
}

function exitOf(end: unknown): string {
  const reason = textAt(end, ['reason']) ?? 'Error';
  const code = `exit code ${Number(valueAt(end, ['exitCode']))}`;
  return ['Error', 'Completed'].includes(reason) ? code : `${code} (${reason})`;
}

function crashLoop(spec: unknown, status: unknown): Trouble {
  const end =
    valueAt(status, ['state', 'terminated']) ?? valueAt(status, ['lastState', 'terminated']);
  const wasStopped =
    [0, 137, 143].includes(Number(valueAt(end, ['exitCode']))) &&
    textAt(end, ['reason']) !== 'OOMKilled';
  const probe = wasStopped && probeOf(spec, ['startup', 'liveness']);
  const restarts = restartsOf(status);
  return {
    reason: 'CrashLoopBackOff',
    message: `is in CrashLoopBackOff${end ? ` after ${exitOf(end)}` : ''}${probe ? `, perhaps for failing its ${probe}` : ''}`,
    outlook:
      restarts >= HOPELESS_RESTARTS
        ? 'hopeless'
        : restarts >= DOUBTFUL_RESTARTS
          ? 'doubtful'
          : 'failing',
  };
}

function waiting(reason: string, spec: unknown, status: unknown): Trouble | undefined {
  if (reason === 'PodInitializing') return undefined;
  if (reason === 'ContainerCreating') return { message: 'is being created' };
  const said = textAt(status, ['state', 'waiting', 'message']) ?? '';
  if (!reason.includes('Image')) {
    // A runtime's own errors may quote the container's environment.
    const detail = reason === 'CreateContainerConfigError' && said ? `: ${said}` : '';
    return { reason, message: `is waiting in ${reason}${detail}`, outlook: 'failing' };
  }
  const image = textAt(spec, ['image']) ?? textAt(status, ['image']);
  // The kubelet wraps the registry's answer in several layers of its own.
  const answer = said.includes(': ') ? `: ${said.slice(said.lastIndexOf(': ') + 2)}` : '';
  const words = image ? said.replaceAll(image, '') : said;
  const mayPass =
    REGISTRY_TROUBLE.test(words) || (reason === 'ErrImagePull' && !NO_SUCH_IMAGE.test(words));
  return {
    reason,
    message: `is in ${reason} for the image ${image}${answer}`,
    outlook: mayPass ? 'failing' : 'hopeless',
  };
}

function running(spec: unknown, status: unknown): Trouble {
  const isStarting = valueAt(status, ['started']) === false;
  const probe = probeOf(spec, isStarting ? ['startup', 'readiness'] : ['readiness']);
  if (!probe) return { message: 'is running, and is not ready yet' };
  return { reason: 'ProbeNotPassed', message: `has not passed its ${probe}` };
}

/** The first of these probes that a container has: `readiness probe (GET /healthz on port 80)`. */
function probeOf(spec: unknown, sorts: readonly string[]): string | undefined {
  const sort = sorts.find((each) => valueAt(spec, [`${each}Probe`]));
  if (!sort) return undefined;
  const http = valueAt(spec, [`${sort}Probe`, 'httpGet']);
  const [path] = (textAt(http, ['path']) ?? '/').split('?');
  const port = JSON.stringify(valueAt(http, ['port']));
  return http ? `${sort} probe (GET ${path} on port ${port})` : `${sort} probe`;
}
