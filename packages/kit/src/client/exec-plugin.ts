// Kubeconfig credential plugins, such as `aws eks get-token` and kubelogin.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { textAt, type JsonObject } from '../api/json.ts';
import { messageOf } from '../api/text.ts';
import { formatDuration } from '../api/time.ts';
import { bearer, SIGN_IN_LIMIT_MS, type Expiring } from './credentials.ts';
import { CredentialsError } from './errors.ts';

/** A kubeconfig user's `exec` section. */
export interface ExecPlugin {
  readonly apiVersion: string;
  readonly command: string;
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Whether it is given our standard input, to ask for a password or a code. */
  readonly interactive: boolean;
  readonly installHint: string | undefined;
  /** Passed on to a plugin that asks for it. */
  readonly cluster: JsonObject | undefined;
}

const EXPIRY_MARGIN_MS = 10_000;

/** Runs a plugin once. Its standard error, where it may address the user, is passed through. */
export async function runExecPlugin(plugin: ExecPlugin): Promise<Expiring> {
  const answer = parseAnswer(plugin, await outputOf(plugin));
  const [token, cert, key, expiry] = [
    'token',
    'clientCertificateData',
    'clientKeyData',
    'expirationTimestamp',
  ].map((field) => textAt(answer, ['status', field]));
  if (!token && !(cert && key)) throw failure(plugin, 'gave neither a token nor a certificate');
  const expiresAt = expiry ? Date.parse(expiry) : Infinity;
  if (Number.isNaN(expiresAt)) throw failure(plugin, 'gave an expiry that is not a time');
  return {
    credentials: { authorization: token ? bearer(token) : undefined, cert, key },
    reuseMs: expiresAt - Date.now() - EXPIRY_MARGIN_MS,
  };
}

async function outputOf(plugin: ExecPlugin): Promise<string> {
  const { apiVersion, command, args, env, cluster, interactive, installHint } = plugin;
  const info = { apiVersion, kind: 'ExecCredential', spec: { interactive, cluster } };
  const child = spawn(command, args, {
    env: { ...process.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
  });
  const timer = setTimeout(() => {
    child.kill('SIGKILL');
    child.stdout.destroy(
      failure(plugin, `gave no answer within ${formatDuration(SIGN_IN_LIMIT_MS)}`),
    );
  }, SIGN_IN_LIMIT_MS);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')])
    .catch((error: unknown) => {
      if (error instanceof CredentialsError) throw error;
      throw failure(plugin, `could not be run: ${messageOf(error)}. ${installHint ?? ''}`.trim());
    })
    .finally(() => clearTimeout(timer));
  if (child.exitCode === 0) return output;
  throw failure(plugin, `failed with ${child.signalCode ?? `exit code ${child.exitCode}`}`);
}

function parseAnswer(plugin: ExecPlugin, output: string): unknown {
  try {
    return JSON.parse(output);
  } catch {
    // The parser's own message would quote the output, which may hold a token.
    throw failure(plugin, 'did not print JSON');
  }
}

function failure({ command }: ExecPlugin, problem: string): CredentialsError {
  return new CredentialsError(`The credential plugin "${command}" ${problem}`);
}
