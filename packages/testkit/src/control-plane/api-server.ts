import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Authority } from '../certificates.ts';
import type { Access } from '../cluster/kubeconfig.ts';
import { requestOk } from '../cluster/request.ts';
import { freePort, retryLostPort } from '../process/ports.ts';
import type { TestProcess } from '../process/process.ts';
import { startComponent } from './component.ts';

/** A running kube-apiserver. */
export interface ApiServer {
  /** An administrator's access. */
  admin: Access;
  /** Kills it, runs `whileDown`, and starts it again on the same port. */
  restart(whileDown?: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

/** Starts a kube-apiserver that keeps its keys in `folder`. */
export async function startApiServer(
  folder: string,
  etcdUrl: string,
  authority: Authority,
  extraFlags: Readonly<Record<string, string>>,
): Promise<ApiServer> {
  const file = (name: string, content: string | Buffer): string => {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const token = randomUUID();
  const serving = await authority.issueForLoopback();
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const accountKey = file('accounts.key', privateKey.export({ type: 'sec1', format: 'pem' }));
  const flags = {
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'endpoint-reconciler-type': 'none',
    'cert-dir': folder,
    'tls-cert-file': file('serving.crt', serving.cert),
    'tls-private-key-file': file('serving.key', serving.key),
    'client-ca-file': file('ca.crt', authority.cert),
    'token-auth-file': file('tokens.csv', `${token},admin,admin,system:masters\n`),
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': accountKey,
    'service-account-signing-key-file': accountKey,
    'service-cluster-ip-range': '10.0.0.0/16',
    'disable-admission-plugins': 'ServiceAccount',
    ...extraFlags,
  };
  const adminAt = (port: number): Access => ({
    server: `https://127.0.0.1:${port}`,
    ca: authority.cert,
    token,
  });
  const startAt = (port: number): Promise<TestProcess> =>
    startComponent({
      tool: 'kube-apiserver',
      flags: { ...flags, 'secure-port': port },
      isReady: async () =>
        (await requestOk(adminAt(port), '/readyz')) &&
        requestOk(adminAt(port), '/api/v1/namespaces/default'),
    });

  const first = await retryLostPort(async () => {
    const port = await freePort();
    return { port, process: await startAt(port) };
  });
  // Restarts and the stop queue up on this, so that no two servers ever run at once.
  let current = Promise.resolve(first.process);
  let stopped = false;
  // A graceful stop would wait a minute for open watches.
  const kill = (): Promise<unknown> =>
    current.then((child) => child.stop('SIGKILL')).catch(() => {});
  return {
    admin: adminAt(first.port),
    async restart(whileDown) {
      if (stopped) throw new Error('The control plane has been stopped.');
      current = kill()
        .then(whileDown)
        .then(() => retryLostPort(() => startAt(first.port)));
      await current;
    },
    async stop() {
      stopped = true;
      await kill();
    },
  };
}
