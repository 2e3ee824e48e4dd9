// What every operator must do, whatever its job. These are judged on its requests and logs.
import { textAt } from '@deckhands/kit';
import type { ProxiedRequest } from '@deckhands/testkit';
import { eraOf } from './history/history.ts';
import type { Replica } from './replica.ts';
import type { Rig } from './rig.ts';

// The two proxies share an event loop, but may be read in either order.
const SLACK_MS = 300;

/** Each breach, as a sentence. */
export function misconductIn(rig: Rig): string[] {
  const logs = rig.replicas.flatMap(({ processes }) => processes.map(({ output }) => output));
  const bugs = logs.flatMap(
    (log) => log.match(/^.*\b(Type|Range|Reference)Error\b.*$/m)?.[0] ?? [],
  );
  const published = [...logs, ...rig.history.changes.map(({ object }) => JSON.stringify(object))];
  const hasLeaked = rig.token.issued.some((token) =>
    published.some((text) => text.includes(token)),
  );
  return [
    ...rig.replicas.flatMap(({ crashes }) => crashes.map((crash) => `it never crashes: ${crash}`)),
    ...bugs.map((line) => `it never panics: ${line}`),
    ...(hasLeaked ? ['no token reaches a log or an object: one did'] : []),
    ...writesWithoutLease(rig).map((write) => `only the leader writes: ${write}`),
  ];
}

function writesWithoutLease({ replicas, history, isElection, isWrite }: Rig): string[] {
  const versionOf = ({ reply = '{}' }: ProxiedRequest): number =>
    Number(textAt(JSON.parse(reply), ['metadata', 'resourceVersion']));
  const inOrder = (a: ProxiedRequest, b: ProxiedRequest): number =>
    eraOf(a.endedAt, history.restores) - eraOf(b.endedAt, history.restores) ||
    versionOf(a) - versionOf(b);
  const claims = replicas
    .flatMap((replica) =>
      replica.proxy.matching(isElection).map((request) => ({ replica, request })),
    )
    .filter(({ request }) => request.reply && (request.status ?? 500) < 300)
    .toSorted((a, b) => inOrder(a.request, b.request));

  return replicas.flatMap((writer) =>
    writer.proxy
      .matching(isWrite)
      .filter(({ arrivedAt }) => {
        const latest = claims.findLast(({ replica, request }) =>
          replica === writer
            ? request.arrivedAt <= arrivedAt
            : (request.endedAt ?? Infinity) + SLACK_MS <= arrivedAt,
        );
        return latest?.replica !== writer;
      })
      .filter((request, index) => index > 0 || !wasUnderWay(request, writer))
      .map(({ method, path, arrivedAt }) => {
        const last = history.changes.findLast(({ at }) => at <= arrivedAt)?.object.metadata;
        return `after #${last?.resourceVersion}, ${writer.name} sent ${method} ${path}`;
      }),
  );
}

/** Whether a write may have passed the fence before a freeze. One that is sent again has not. */
function wasUnderWay(write: ProxiedRequest, { freezes, proxy }: Replica): boolean {
  const { arrivedAt, path, body } = write;
  const twins = proxy.matching((other) => other.path === path && other.body === body);
  return twins.length === 1 && freezes.some(({ to }) => to <= arrivedAt && arrivedAt < to + 1000);
}
