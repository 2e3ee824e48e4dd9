import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { CertificateRequest, KeyPair } from '../certificates.ts';
import { listenOnFreePort } from '../process/ports.ts';

/** What only the process that started a control plane can do. Test workers ask it over loopback. */
export interface Controls {
  /** Kills the API server and starts it again on the same port. Stored objects survive. */
  restartApiServer(): Promise<void>;
  /**
   * Makes every earlier resourceVersion too old, so that a watch from one gets 410. The API server
   * keeps its own history, so this restarts it as well as compacting etcd.
   */
  compact(): Promise<void>;
  /** Backs etcd up, and returns the name that `restoreEtcd` takes. */
  snapshotEtcd(): Promise<string>;
  /**
   * Puts a snapshot in etcd's place while the API server is down. Everything since is undone, and
   * resourceVersions go back.
   */
  restoreEtcd(snapshot: string): Promise<void>;
  /** Issues a client certificate that the API server accepts. */
  issueCertificate(request: CertificateRequest): Promise<KeyPair>;
}

const Command = z.discriminatedUnion('name', [
  z.object({ name: z.enum(['restartApiServer', 'compact', 'snapshotEtcd']) }),
  z.object({ name: z.literal('restoreEtcd'), snapshot: z.string() }),
  z.object({
    name: z.literal('issueCertificate'),
    user: z.string(),
    groups: z.array(z.string()).optional(),
    validForMs: z.number().optional(),
  }),
]);

const IssuedKeyPair = z.object({ cert: z.string(), key: z.string() });

/** Offers `controls` at a loopback URL that cannot be guessed. */
export async function serveControls(controls: Controls): Promise<{ url: string; close(): void }> {
  const path = `/${randomUUID()}`;
  const run = async (body: unknown): Promise<unknown> => {
    const command = Command.parse(body);
    if (command.name === 'restoreEtcd') return controls.restoreEtcd(command.snapshot);
    return command.name === 'issueCertificate'
      ? controls.issueCertificate(command)
      : controls[command.name]();
  };
  const server = createServer((request, response) => {
    response.setHeader('connection', 'close');
    if (request.url !== path) return void response.writeHead(404).end();
    json(request)
      .then(run)
      .then(
        (result) => response.end(JSON.stringify(result ?? null)),
        (error: Error) => response.writeHead(500).end(error.message),
      );
  });
  const port = await listenOnFreePort(server);
  return { url: `http://127.0.0.1:${port}${path}`, close: () => server.close() };
}

/** The controls that {@link serveControls} offers at `url`. */
export function remoteControls(url: string | undefined): Controls {
  async function send(command: z.infer<typeof Command>): Promise<unknown> {
    if (url === undefined) throw new Error(`${command.name} needs a cluster that testkit started.`);
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(command) });
    if (!response.ok) throw new Error(`${command.name} failed: ${await response.text()}`);
    return response.json();
  }
  return {
    async restartApiServer() {
      await send({ name: 'restartApiServer' });
    },
    async compact() {
      await send({ name: 'compact' });
    },
    snapshotEtcd: async () => z.string().parse(await send({ name: 'snapshotEtcd' })),
    async restoreEtcd(snapshot) {
      await send({ name: 'restoreEtcd', snapshot });
    },
    issueCertificate: async (request) =>
      IssuedKeyPair.parse(await send({ name: 'issueCertificate', ...request })),
  };
}
