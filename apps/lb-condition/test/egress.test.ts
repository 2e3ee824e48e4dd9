// AWS behind an egress proxy. Its name resolves only at that proxy, unless a test says otherwise.
import { createHash } from 'node:crypto';
import dns from 'node:dns';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { createAuthority, MOTO_ACCOUNT, tempFolder } from '@deckhands/testkit';
import { beforeEach, onTestFinished, test, vi } from 'vitest';
import { proxy } from './aws.ts';
import { createWorld, HEALTHY, roleArn } from './world.ts';

const HOST = 'aws.invalid';
const keyPair = await (await createAuthority()).issueForLoopback();

function setEnv(variables: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(variables)) {
    const before = process.env[name];
    vi.stubEnv(name, value);
    onTestFinished(() => void vi.stubEnv(name, before));
  }
}

async function listen(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

const joinTo = (port: number, socket) =>
  pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});

function scratch() {
  const folder = tempFolder();
  onTestFinished(() => folder.remove());
  return folder.path;
}

let tunnels: string[];
let isResolvable: boolean;

beforeEach(async () => {
  tunnels = [];
  isResolvable = false;
  const { lookup } = dns;
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((name, ...rest: [any]) => {
    if (name === '127.0.0.1' || (name === HOST && isResolvable)) lookup('127.0.0.1', ...rest);
    else process.nextTick(rest.at(-1), new Error(`${name} was looked up`));
  });
  onTestFinished(() => spy.mockRestore());

  const awsPort = Number(new URL(proxy.endpoint).port);
  const tlsPort = await listen(createTlsServer(keyPair, (socket) => joinTo(awsPort, socket)));
  const egress = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url!);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    joinTo(tlsPort, socket);
  });
  setEnv({
    AWS_ENDPOINT_URL: `https://${HOST}:${tlsPort}`,
    HTTPS_PROXY: `http://127.0.0.1:${await listen(egress)}`,
    NO_PROXY: undefined,
    no_proxy: undefined,
    // A running process cannot be given another authority to trust.
    NODE_TLS_REJECT_UNAUTHORIZED: '0',
  });
});

const NO_KEYS = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };

test('every call goes through HTTPS_PROXY, from the web identity and the role to the describes', async (t) => {
  const token = join(scratch(), 'token');
  writeFileSync(token, 'a-service-account-token');
  setEnv({ ...NO_KEYS, AWS_WEB_IDENTITY_TOKEN_FILE: token, AWS_ROLE_ARN: roleArn(MOTO_ACCOUNT) });
  const w = await createWorld(t);
  await (await w.aws.classic('shop-apiserver')).register();
  await w.start();
  await w.create('shop', { spec: { identityRef: await w.role('tenant', MOTO_ACCOUNT) } });
  await w.until('shop', HEALTHY, 'True');
  t.expect(proxy.calls.map(({ params }) => params.get('Action'))).toEqual(
    t.expect.arrayContaining(['AssumeRoleWithWebIdentity', 'AssumeRole', 'GetCallerIdentity']),
  );
});

test('so does single sign-on, whose client the SDK makes by itself', async (t) => {
  const [home, startUrl] = [scratch(), `https://${HOST}/start`];
  const profile = `sso_start_url=${startUrl}\nsso_region=us-east-1\nsso_account_id=${MOTO_ACCOUNT}\nsso_role_name=reader`;
  writeFileSync(join(home, 'config'), `[default]\n${profile}\n`);
  const cache = join(home, '.aws/sso/cache');
  mkdirSync(cache, { recursive: true });
  writeFileSync(
    join(cache, `${createHash('sha1').update(startUrl).digest('hex')}.json`),
    JSON.stringify({ accessToken: 'testing', expiresAt: '2099-01-01T00:00:00Z' }),
  );
  setEnv({ ...NO_KEYS, HOME: home, AWS_CONFIG_FILE: join(home, 'config') });
  const w = await createWorld(t);
  await w.start();
  await w.create('shop');
  // moto has no sign-on portal, so the one request that can be made is that for credentials.
  await w.until('shop', HEALTHY, 'CredentialsUnavailable');
  t.expect(tunnels).not.toEqual([]);
});

test('NO_PROXY exempts a domain', async (t) => {
  setEnv({ NO_PROXY: 'example.com, .invalid' });
  isResolvable = true;
  const w = await createWorld(t);
  await w.start();
  await w.create('shop');
  await w.until('shop', HEALTHY, 'Provisioning');
  t.expect(tunnels).toEqual([]);
});

test("AWS's certificate is checked at the far end of the tunnel", async (t) => {
  setEnv({ NODE_TLS_REJECT_UNAUTHORIZED: undefined });
  const w = await createWorld(t);
  await w.start();
  await w.create('shop');
  t.expect(await w.until('shop', HEALTHY, 'RequestFailed')).toHaveCondition(HEALTHY, {
    message: /UNABLE_TO_VERIFY/,
  });
});

test('a malformed HTTPS_PROXY is named, without its password', async (t) => {
  setEnv({ HTTPS_PROXY: 'ftp://ada:hush@127.0.0.1' });
  const w = await createWorld(t);
  await w.start();
  await w.create('shop');
  const failed = await w.until('shop', HEALTHY, 'RequestFailed');
  t.expect(failed).toHaveCondition(HEALTHY, { message: /HTTPS_PROXY/ });
  t.expect(JSON.stringify([failed, w.logs])).not.toContain('hush');
});
