// Servers on the loopback interface that stand between a client and the API server, or show what it sent.
import { KeyObject, webcrypto } from 'node:crypto';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer, isIP } from 'node:net';
import { pipeline } from 'node:stream';
import * as x509 from '@peculiar/x509';
import { onTestFinished } from 'vitest';

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

/** A certificate that `issuer` signs, or else its own key. One that names no hosts is a CA. */
export async function certificate(name, { issuer, hosts }: any = {}) {
  const keys = await webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
  const altNames = hosts?.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value }));
  const made = await x509.X509CertificateGenerator.create({
    subject: `CN=${name}`,
    issuer: `CN=${issuer?.name ?? name}`,
    publicKey: keys.publicKey,
    signingKey: (issuer?.keys ?? keys).privateKey,
    signingAlgorithm: algorithm,
    notBefore: new Date(Date.now() - 3_600_000),
    extensions: [
      altNames
        ? new x509.SubjectAlternativeNameExtension(altNames)
        : new x509.BasicConstraintsExtension(true, undefined, true),
    ],
  });
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { name, keys, cert: `${made.toString()}\n`, key };
}

/** Starts a server, and gives its port. It is stopped when the test ends. */
export async function listen(server, host = '127.0.0.1') {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  await once(server.listen(0, host), 'listening');
  return server.address().port;
}

/** A server that answers each request with who it claims to come from. */
export function echoServer({ cert, key }) {
  const options = { cert, key, requestCert: true, rejectUnauthorized: false };
  return createHttpsServer(options, ({ headers, socket }: any, response) => {
    const { authorization, 'impersonate-user': as } = headers;
    response.setHeader('content-type', 'application/json');
    response.end(
      JSON.stringify({ authorization, as, cn: socket.getPeerCertificate().subject?.CN }),
    );
  });
}

/** Joins a socket to a port of this machine, whatever address it asked for. */
function tunnel(socket, port) {
  pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
}

/** A proxy that leads only to `port`, and notes what it was asked for. With a key pair, it is HTTPS. */
export async function httpProxy(port, pair?) {
  const targets = [];
  const server = pair ? createHttpsServer(pair) : createHttpServer();
  server.on('connect', ({ url, headers }, socket) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('ada:p@ss')}`) {
      return socket.end('HTTP/1.1 407 Who are you\r\n\r\n');
    }
    targets.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    return tunnel(socket, port);
  });
  const url = `${pair ? 'https' : 'http'}://ada:p%40ss@127.0.0.1:${await listen(server)}`;
  return { targets, url };
}

/** The same for SOCKS 5. */
export async function socksProxy(port) {
  const targets = [];
  const server = createServer((socket) => {
    socket.once('data', () => {
      socket.write(Buffer.of(5, 0));
      socket.once('data', (request) => {
        const isIpv4 = request[3] === 1;
        const host = isIpv4 ? request.subarray(4, -2).join('.') : request.subarray(5, -2);
        targets.push(`${host.toString()}:${request.readUInt16BE(request.length - 2)}`);
        socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
        tunnel(socket, port);
      });
    });
  });
  return { targets, url: `socks5://127.0.0.1:${await listen(server)}` };
}
