import { randomUUID } from 'node:crypto';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { freePort, retryLostPort } from '../process/ports.ts';
import type { TestProcess } from '../process/process.ts';
import { startComponent } from './component.ts';

const Written = z.object({ header: z.object({ revision: z.string() }) });

/** A running etcd. */
export interface Etcd {
  readonly url: string;
  /** Discards the history of everything written so far. */
  compact(): Promise<void>;
  /** Keeps a copy of everything written so far, and returns its name. */
  snapshot(): Promise<string>;
  /** Throws unless `snapshot` gave this name. */
  requireSnapshot(name: string): void;
  /** Starts again from a snapshot, at the same address. */
  restore(snapshot: string): Promise<void>;
  stop(): Promise<unknown>;
}

interface Member {
  readonly name: string;
  readonly data: string;
  readonly url: string;
  readonly peerUrl: string;
}

/** Starts a one-member etcd that keeps its data and its snapshots under `folder`. */
export async function startEtcd(folder: string): Promise<Etcd> {
  const { member, first } = await retryLostPort(async () => {
    const name = `etcd-${randomUUID()}`;
    const url = `http://127.0.0.1:${await freePort()}`;
    const peerUrl = `http://127.0.0.1:${await freePort()}`;
    const chosen = { name, data: join(folder, name), url, peerUrl };
    return { member: chosen, first: await startMember(chosen) };
  });
  const { url, data } = member;
  const snapshots = new Set<string>();
  let process = first;
  let lastTurn: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
    const turn = lastTurn.then(work);
    lastTurn = turn.catch(() => {});
    return turn;
  };

  return {
    url,
    async compact() {
      // Two writes, because a watch from revision N asks etcd for N + 1, and compaction keeps the last.
      await write(url);
      await call(url, 'kv/compaction', { revision: await write(url), physical: true });
    },
    // A copy of its files, because the programs that restore etcd's own format may not be installed.
    snapshot: () =>
      inTurn(async () => {
        const name = `snapshot-${randomUUID()}`;
        // etcd may answer a write before it has logged it, but not before it has logged earlier ones.
        await write(url);
        process.signal('SIGSTOP');
        await copyData(data, join(folder, name)).finally(() => process.signal('SIGCONT'));
        snapshots.add(name);
        return name;
      }),
    requireSnapshot(name) {
      if (!snapshots.has(name)) throw new Error(`This cluster has no snapshot "${name}".`);
    },
    restore: (snapshot) =>
      inTurn(async () => {
        await process.stop('SIGKILL');
        await rm(data, { recursive: true });
        await copyData(join(folder, snapshot), data);
        process = await retryLostPort(() => startMember(member));
      }),
    stop: () => inTurn(() => process.stop('SIGKILL')),
  };
}

function startMember({ name, data, url, peerUrl }: Member): Promise<TestProcess> {
  return startComponent({
    tool: 'etcd',
    flags: {
      name,
      'data-dir': data,
      'listen-client-urls': url,
      'advertise-client-urls': url,
      'listen-peer-urls': peerUrl,
      'initial-advertise-peer-urls': peerUrl,
      'initial-cluster': `${name}=${peerUrl}`,
      'heartbeat-interval': 20,
      'election-timeout': 200,
    },
    // Not flags, because etcd ignores a variable that its version does not know.
    env: {
      ETCD_UNSAFE_NO_FSYNC: 'true',
      // Without it, a watch with no resourceVersion on a quiet kind ends in a 504.
      ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL: '1s',
    },
    // The name shows that the answer is not from another etcd that won the port.
    isReady: async () => JSON.stringify(await call(url, 'cluster/member/list', {})).includes(name),
  });
}

/** Leaves out the 64 MB that etcd sets aside for its next log. */
function copyData(from: string, to: string): Promise<void> {
  return cp(from, to, { recursive: true, filter: (path) => !path.endsWith('.tmp') });
}

/** Writes a key that Kubernetes does not read, and returns the new revision. */
async function write(url: string): Promise<string> {
  const reply = await call(url, 'kv/put', { key: btoa('deckhands-testkit') });
  return Written.parse(reply).header.revision;
}

async function call(url: string, method: string, body: object): Promise<unknown> {
  const response = await fetch(`${url}/v3/${method}`, {
    method: 'POST',
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`etcd refused ${method}: ${await response.text()}`);
  return response.json();
}
