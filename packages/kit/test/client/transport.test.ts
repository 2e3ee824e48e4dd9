import { getEventListeners } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { TransportError } from '../../src/client/index.ts';
import { clientFor, cluster, configMap, proxied } from './support.ts';

const namespace = await cluster.createNamespace();
const configMaps = { path: '/configmaps' };

/** A proxied client that has done its discovery, and a request of each method. */
async function setUp(options = {}) {
  const { proxy, client } = await proxied({}, options);
  const object = await client.create(configMap(namespace));
  const send = {
    GET: (extra?) => client.get(ConfigMap, object.metadata, extra),
    POST: (extra?) => client.create(configMap(namespace), extra),
    PUT: (extra?) => client.update(object, extra),
    PATCH: (extra?) => client.patch(object, { merge: { data: { a: '1' } } }, extra),
    DELETE: (extra?) => client.delete(object, extra),
  };
  return { proxy, client, object, send };
}
const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE'];
const now = { 'retry-after': '0' };

test('requests in a row share one connection, errors included', async () => {
  const { proxy, client, send } = await setUp();
  const { signal } = new AbortController();
  for (let round = 0; round < 20; round++) {
    await send.PATCH({ signal });
    await client.get(ConfigMap, { namespace, name: 'absent' }, { signal });
  }
  expect(proxy.connections).toBe(1);
  expect(proxy.matching({ path: /v1$/ })).toHaveLength(1);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test.each(['GET', ...WRITES])('a %s is repeated after 429', async (method) => {
  const { proxy, send } = await setUp();
  const fault = proxy.answer(configMaps, { status: 429, headers: now }, { times: 4 });
  await expect(send[method]()).resolves.toBeDefined();
  expect(fault.hits).toHaveLength(4);
});

test('a request is not repeated before Retry-After', async () => {
  const answeredAt = [];
  const { proxy, send } = await setUp({ onResponse: () => answeredAt.unshift(performance.now()) });
  proxy.answer(configMaps, { status: 429, headers: { 'retry-after': '1' } }, { times: 1 });
  await send.GET();
  expect(answeredAt[0] - answeredAt[1]).toBeGreaterThan(950);
});

test('429 is the error when it lasts, or asks for a wait past the deadline', async () => {
  const { proxy, send } = await setUp();
  const lasting = proxy.answer({ method: 'GET' }, { status: 429, headers: now });
  const long = proxy.answer({ method: 'PUT' }, { status: 429, headers: { 'retry-after': '600' } });
  await expect(send.GET()).rejects.toMatchObject({ code: 429 });
  await expect(send.PUT()).rejects.toMatchObject({ code: 429 });
  expect([lasting.hits.length, long.hits.length]).toEqual([10, 1]);
});

test('a read is repeated after a server error or a lost reply, but not for ever', async () => {
  const { proxy, object, send } = await setUp();
  proxy.answer(configMaps, { status: 503 }, { times: 1 });
  const lost = proxy.loseReply(configMaps, { times: 1 });
  expect(await send.GET()).toEqual(object);
  expect(lost.hits).toHaveLength(1);
  const lasting = proxy.answer(configMaps, { status: 500, headers: now });
  await expect(send.GET()).rejects.toMatchObject({ code: 500 });
  expect(lasting.hits).toHaveLength(3);
});

test.each(WRITES)('a %s that may have landed is never repeated', async (method) => {
  const { proxy, send } = await setUp();
  const failed = proxy.answer(configMaps, { status: 504, headers: now });
  await expect(send[method]()).rejects.toMatchObject({ code: 504 });
  failed.clear();
  const lost = proxy.loseReply(configMaps);
  await expect(send[method]()).rejects.toThrow(TransportError);
  expect([failed.hits.length, lost.hits.length]).toEqual([1, 1]);
});

test('a deadline ends a request, and the next avoids the connections that went silent', async () => {
  const { proxy, object, send } = await setUp();
  await Promise.all([send.GET(), send.GET(), send.GET()]);
  proxy.freezeConnections();
  await expect(send.GET({ timeoutMs: 100 })).rejects.toThrow('got no answer within 0.1s');
  expect(await send.GET()).toEqual(object);
});

test.each([
  ['an answer', (proxy) => proxy.holdReply(configMaps)],
  ['Retry-After', (proxy) => proxy.answer({}, { status: 429, headers: { 'retry-after': '200' } })],
])('a signal ends the wait for %s', async (_, inject) => {
  const { proxy, send } = await setUp();
  const [fault, abort] = [inject(proxy), new AbortController()];
  const outcome = send.GET({ signal: abort.signal, timeoutMs: 300_000 }).catch((error) => error);
  await expect.poll(() => fault.hits[0]?.status).toBeDefined();
  abort.abort('enough');
  expect(await outcome).toBe('enough');
  await expect.poll(() => fault.hits[0].open).toBe(false);
});

test("one caller's signal does not end a discovery that another shares", async () => {
  const { proxy, client } = await proxied();
  const [hold, abort] = [proxy.holdReply({}), new AbortController()];
  const first = client.resource(ConfigMap, { signal: abort.signal });
  const second = client.resource(ConfigMap);
  abort.abort('enough');
  await expect(first).rejects.toBe('enough');
  hold.clear();
  expect(await second).toMatchObject({ plural: 'configmaps' });
});

test('nothing is sent with an aborted signal, past a fence, or by a closed client', async () => {
  const { proxy, client, send } = await setUp();
  await expect(send.PATCH({ signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
  const throttled = proxy.answer(configMaps, { status: 429, headers: now }, { times: 1 });
  const fence = () => {
    if (throttled.hits.length > 0) throw new Error('the lease is lost');
  };
  await expect(send.PATCH({ fence })).rejects.toThrow('the lease is lost');
  client.close();
  await expect(send.PATCH()).rejects.toThrow('The client is closed');
  expect(proxy.matching({ method: 'PATCH' })).toHaveLength(1);
});

test('a server URL may have a path prefix', async () => {
  const { client } = await proxied({ pathPrefix: '/k8s/clusters/c-1' });
  const object = await client.create(configMap(namespace));
  expect(await client.get(ConfigMap, object.metadata)).toEqual(object);
});

test('a fence that closes while a connection is being made stops the request', async () => {
  const { proxy, send } = await setUp();
  const throttled = proxy.answer(
    configMaps,
    { status: 429, headers: { ...now, connection: 'close' } },
    { times: 1 },
  );
  const known = proxy.connections;
  const fence = () => {
    if (proxy.connections > known) throw new Error('the lease is lost');
  };
  await expect(send.PATCH({ fence })).rejects.toThrow('the lease is lost');
  expect(proxy.matching({ method: 'PATCH' })).toEqual(throttled.hits);
});

test('a fence is asked once for each attempt, and what it stops is not counted', async () => {
  const codes = [];
  const { proxy, send } = await setUp({ onResponse: ({ code }) => codes.push(code) });
  proxy.answer(configMaps, { status: 429, headers: now });
  codes.length = 0;
  let asked = 0;
  const fence = () => {
    if (++asked === 3) throw new Error('the lease is lost');
  };
  await expect(send.PATCH({ fence })).rejects.toThrow('the lease is lost');
  expect(proxy.matching({ method: 'PATCH' })).toHaveLength(2);
  expect(codes).toEqual([429, 429]);
});

test('a fence is not asked about a request that finds no server', async () => {
  const { proxy } = await proxied();
  const client = await clientFor(proxy.kubeconfig);
  await proxy.stop();
  const fence = vi.fn();
  const request = client.request({ method: 'POST', path: '/api', body: {}, fence });
  await expect(request).rejects.toThrow(TransportError);
  expect(fence).not.toHaveBeenCalled();
});

test('a step of the wall clock does not use up a deadline', async () => {
  const { proxy, object, send } = await setUp();
  proxy.answer(configMaps, { status: 429, headers: now }, { times: 1 });
  onTestFinished(() => void vi.useRealTimers());
  const fence = () => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
  expect(await send.GET({ fence })).toEqual(object);
});
