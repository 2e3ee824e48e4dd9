import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { Client } from '../../src/client/index.ts';
import { listen } from './servers.ts';
import { clientWith, cluster, configMap, whoAmI } from './support.ts';

const namespace = await cluster.createNamespace();
const version = { method: 'GET', path: '/version' } as const;
const useVirtualTime = () => vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
afterEach(() => void vi.useRealTimers());

/** A client whose plugin waits for a person, and the way for that person to sign in at last. */
async function withSlowPlugin() {
  const person = createServer();
  const script = `require('node:net').connect(${await listen(person)}, '127.0.0.1').pipe(process.stdout)`;
  const apiVersion = 'client.authentication.k8s.io/v1';
  const exec = { apiVersion, command: process.execPath, args: ['-e', script] };
  const asked = once(person, 'connection');
  const signIn = async (afterMs = 0) => {
    const [socket] = await asked;
    if (afterMs) await vi.advanceTimersByTimeAsync(afterMs);
    socket.end(JSON.stringify({ status: { token: cluster.token } }));
  };
  return { client: await clientWith({}, { exec }), signIn };
}

test.each([
  ['a read', (client) => client.request(version)],
  ['a write', (client) => client.create(configMap(namespace))],
  ['a watch', (client) => client.watch(ConfigMap, { namespace, timeoutMs: 10_000 })],
])('%s waits for a sign-in that takes nearly two minutes', async (_, send) => {
  const { client, signIn } = await withSlowPlugin();
  useVirtualTime();
  const [answer] = await Promise.all([send(client), signIn(119_000)]);
  expect(answer).toBeDefined();
});

test("a caller's own deadline holds, and the sign-in goes on for the next request", async () => {
  const { client, signIn } = await withSlowPlugin();
  const hurried = client.request({ ...version, timeoutMs: 100 });
  await expect(hurried).rejects.toThrow('got no credentials within 0.1s');
  await signIn();
  expect((await whoAmI(client)).username).toBe('admin');
});

test('credentials that never come end a request all the same', async () => {
  const credentials = { current: () => new Promise<never>(() => {}), refused: () => {} };
  const client = new Client({ server: new URL(cluster.server), namespace, credentials });
  onTestFinished(() => client.close());
  useVirtualTime();
  const outcome = client.request(version).catch(String);
  await vi.advanceTimersByTimeAsync(150_000);
  expect(await outcome).toMatch('got no credentials within 2m30s');
});
