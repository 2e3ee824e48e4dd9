// There are no Services here, so the API server calls a program's webhooks by URL.
import { writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { createAuthority, freePort, type TestProcess } from '@deckhands/testkit';
import * as z from 'zod';
import { KubeObject, ofKind } from './objects.ts';
import { scratchFolder } from './programs.ts';

const ClientConfig = z.object({ service: z.object({ path: z.string().default('') }) });

/** A program's webhooks, at a loopback port. */
export interface Webhooks {
  readonly port: number;
  /** It holds tls.crt, tls.key and ca.crt. */
  readonly certDir: string;
  /** The CRDs, with their conversion webhooks at that port. */
  readonly crds: KubeObject[];
  /** The mutating and validating configurations, at that port. */
  readonly configurations: KubeObject[];
  /** Waits until the program listens there. */
  servedBy(program: TestProcess): Promise<void>;
}

/** Issues a certificate, and points each webhook among a program's manifests at `port`. */
export async function webhooksOf(objects: readonly KubeObject[], port?: number): Promise<Webhooks> {
  const chosen = port ?? (await freePort());
  const authority = await createAuthority();
  const { cert, key } = await authority.issueForLoopback();
  const certDir = scratchFolder();
  const files = { 'tls.crt': cert, 'tls.key': key, 'ca.crt': authority.cert };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(certDir, name), text);

  const caBundle = Buffer.from(authority.cert).toString('base64');
  const byUrl = (field: string, value: unknown): unknown => {
    const path =
      field === 'clientConfig' ? ClientConfig.safeParse(value).data?.service.path : undefined;
    return path === undefined ? value : { url: `https://127.0.0.1:${chosen}${path}`, caBundle };
  };
  const redirected = (...kinds: string[]): KubeObject[] =>
    ofKind(objects, ...kinds).map((each) =>
      KubeObject.parse(JSON.parse(JSON.stringify(each, byUrl))),
    );
  return {
    port: chosen,
    certDir,
    crds: redirected('CustomResourceDefinition'),
    configurations: redirected('MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'),
    servedBy: (program) =>
      program.waitUntil('its webhooks to be served', () => isListening(chosen), {
        timeoutMs: 180_000,
      }),
  };
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect').finally(() => socket.destroy());
  return true;
}
