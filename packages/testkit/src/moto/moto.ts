import { devNull } from 'node:os';
import { startComponent } from '../control-plane/component.ts';
import { withoutVariables, type Env } from '../process/process.ts';

/** A running moto, the AWS emulator. */
export interface Moto {
  /** Its URL. */
  readonly endpoint: string;
  /**
   * Points an AWS SDK at moto with dummy keys. Every other inherited `AWS_` variable is `undefined`
   * here, which `startProcess`, `spawn` and `vi.stubEnv` take as removal.
   */
  readonly env: Env;
  /** Deletes every emulated resource. */
  reset(): Promise<void>;
  stop(): Promise<void>;
}

const listening = /Running on (http:\/\/[\d.]+:\d+)\s/;

/** Starts moto on a free port of `host`, an IPv4 address of this machine. Default: loopback. */
export async function startMoto({ host = '127.0.0.1' }: { host?: string } = {}): Promise<Moto> {
  const isolated = {
    ...withoutVariables(/^AWS_/),
    AWS_ACCESS_KEY_ID: 'testing',
    AWS_SECRET_ACCESS_KEY: 'testing',
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
  };
  const server = await startComponent({
    tool: 'moto_server',
    flags: { host, port: 0 },
    env: isolated,
    isReady: ({ output }) => listening.test(output),
  });
  const [, endpoint = ''] = await server.waitForOutput(listening);
  return {
    endpoint,
    env: { ...isolated, AWS_ENDPOINT_URL: endpoint },
    async reset() {
      const response = await fetch(`${endpoint}/moto-api/reset`, { method: 'POST' });
      const body = await response.text();
      if (!response.ok) throw new Error(`moto refused to reset: ${body}`);
    },
    async stop() {
      await server.stop('SIGKILL');
    },
  };
}
