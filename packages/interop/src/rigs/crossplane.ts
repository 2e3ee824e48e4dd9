// Crossplane's core. It has no provider here, so a composite's child is another composite.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { join } from 'node:path';
import { fromJson, toBinary, type JsonObject } from '@bufbuild/protobuf';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import { StructSchema } from '@bufbuild/protobuf/wkt';
import { freePort } from '@deckhands/testkit';
import { startCluster, type Stage } from '../cluster.ts';
import { defer } from '../lifetime.ts';
import { scratchFolder, startReal } from '../programs.ts';
import { supplied, suppliedObjects } from '../supplied.ts';
import { webhooksOf } from '../webhooks.ts';

/** A cluster with Crossplane. */
export interface Crossplane extends Stage {
  /** Serves a composition function, which composes what `resources` gives, or fails if it throws. */
  serveFunction(name: string, resources: () => JsonObject[]): Promise<void>;
}

/** Starts Crossplane, with no package and so nothing to pull. */
export async function startCrossplane(): Promise<Crossplane> {
  supplied('crossplane', 'crossplane');
  const hooks = await webhooksOf(suppliedObjects('crossplane', 'crds'));
  const stage = await startCluster({ crds: hooks.crds });
  const args = [
    'core',
    'start',
    `--webhook-port=${hooks.port}`,
    `--metrics-port=${await freePort()}`,
    `--health-probe-port=${await freePort()}`,
    `--tls-server-certs-dir=${hooks.certDir}`,
    `--tls-client-certs-dir=${hooks.certDir}`,
    `--xpkg-cache-dir=${scratchFolder()}`,
  ];
  const env = { KUBECONFIG: stage.cluster.kubeconfig };
  await hooks.servedBy(startReal('crossplane', 'crossplane', args, { env }));

  return {
    ...stage,
    async serveFunction(name, resources) {
      const port = await serveGrpc(hooks.certDir, () => responseOf(resources));
      const revision = {
        apiVersion: 'pkg.crossplane.io/v1',
        kind: 'FunctionRevision',
        metadata: {
          name,
          labels: { 'pkg.crossplane.io/package': name },
          // Keeps the package manager from pulling the image.
          annotations: { 'crossplane.io/paused': 'true' },
        },
        spec: { desiredState: 'Active', image: `127.0.0.1:1/${name}:v1`, revision: 1 },
      };
      await stage.user.apply([revision]);
      const status = { endpoint: `127.0.0.1:${port}`, capabilities: ['composition'] };
      await stage.user.patch(revision, { status });
    },
  };
}

/** Answers every unary gRPC call with `answer`, on a loopback port that it returns. */
async function serveGrpc(certDir: string, answer: () => Uint8Array): Promise<number> {
  const [cert, key] = ['tls.crt', 'tls.key'].map((file) => readFileSync(join(certDir, file)));
  const server = createSecureServer({ cert, key }, (request, response) => {
    request.resume().on('end', () => {
      const message = answer();
      const frame = Buffer.concat([Buffer.alloc(5), message]);
      frame.writeUInt32BE(message.length, 1);
      response.writeHead(200, { 'content-type': 'application/grpc' });
      response.addTrailers({ 'grpc-status': '0' });
      response.end(frame);
    });
  });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  defer(() => server.close());
  return port;
}

/** A RunFunctionResponse, by the field numbers of Crossplane's run_function.proto. */
function responseOf(resources: () => JsonObject[]): Uint8Array {
  const [READY, FATAL] = [1, 1];
  try {
    const entries = resources().map((resource, index) => {
      const struct = toBinary(StructSchema, fromJson(StructSchema, resource));
      return field(
        2,
        field(1, Buffer.from(`${index}`)),
        field(2, field(1, struct), flag(3, READY)),
      );
    });
    return field(2, ...entries);
  } catch (error) {
    return field(3, flag(1, FATAL), field(2, Buffer.from(String(error))));
  }
}

function field(number: number, ...parts: Uint8Array[]): Uint8Array {
  const writer = new BinaryWriter().tag(number, WireType.LengthDelimited);
  return writer.bytes(Buffer.concat(parts)).finish();
}

function flag(number: number, value: number): Uint8Array {
  return new BinaryWriter().tag(number, WireType.Varint).int32(value).finish();
}
