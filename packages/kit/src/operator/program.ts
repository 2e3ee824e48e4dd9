// What every command begins with, whether or not it runs controllers.
import { WATCH_FILTER_LABEL } from '../api/kinds/cluster-api.ts';
import { namespaceName } from '../api/schemas.ts';
import { compileSelector } from '../api/selector.ts';
import type { Client } from '../client/client.ts';
import { connect, type ConnectOptions } from '../client/connect.ts';
import { createLogger, type Logger, type LogLevel, type LogOutput } from '../telemetry/log.ts';
import { counter } from '../telemetry/metrics.ts';
import { asUsage, UsageError } from './flags.ts';

/** What an operator is, apart from what it does. */
export interface Program {
  /** Names its command, Lease, roles, Events and field manager. */
  readonly name: string;
  /** Default: `0.0.0`. */
  readonly version?: string;
  /** The first line of `--help`. */
  readonly description?: string;
  /** Refuses `--namespace` and `--watch-filter`, for rules that span the cluster. Default: false. */
  readonly wholeCluster?: boolean;
}

/** What every command accepts, an operator's own too. */
export interface ReadingSettings extends Pick<ConnectOptions, 'kubeconfig' | 'context'> {
  /** Default: all. */
  readonly namespaces?: readonly string[] | undefined;
  /** Default: `info` for `run`, and `error` for other commands. */
  readonly logLevel?: LogLevel | undefined;
  /** Default: standard error. */
  readonly logOutput?: LogOutput;
}

const requests = counter({
  name: 'rest_client_requests_total',
  help: 'Requests to the API server, by answer.',
  labels: ['code', 'method', 'host'],
});

const MAX_REMEMBERED_WARNINGS = 100;

/** Refuses namespaces or a watch filter that the operator cannot be confined to. */
export function checkScope(
  { name, wholeCluster }: Program,
  { namespaces, watchFilter }: ReadingSettings & { readonly watchFilter?: string | undefined },
): void {
  if (wholeCluster && (namespaces || watchFilter)) {
    throw new UsageError(
      `${name}'s rules span the cluster, so it takes no --namespace or --watch-filter`,
    );
  }
  if (namespaces?.length === 0) throw new Error('The list of namespaces is empty');
  const invalid = namespaces?.find((namespace) => !namespaceName.safeParse(namespace).success);
  if (invalid !== undefined) {
    throw new UsageError(`"${invalid}" is not a namespace's name. For several, repeat --namespace`);
  }
  if (watchFilter) {
    asUsage(() => compileSelector({ matchLabels: { [WATCH_FILTER_LABEL]: watchFilter } }));
  }
}

/** Makes the logger and the client. */
export async function connectOperator(
  { name, version = '0.0.0' }: Program,
  { kubeconfig, context, logLevel, logOutput }: ReadingSettings,
  defaultLevel: LogLevel,
): Promise<{ client: Client; log: Logger }> {
  const log = createLogger(logLevel ?? defaultLevel, logOutput);
  const warnings = new Set<string>();
  const client = await connect({
    kubeconfig,
    context,
    userAgent: `${name}/${version}`,
    fieldManager: name,
    onResponse: ({ method, host, code }) => requests.inc({ method, host, code: code ?? '<error>' }),
    onWarning: (warning) => {
      if (warnings.size === MAX_REMEMBERED_WARNINGS) warnings.clear();
      if (!warnings.has(warning)) log.warn({ warning }, 'The API server warns');
      warnings.add(warning);
    },
  });
  return { client, log };
}
