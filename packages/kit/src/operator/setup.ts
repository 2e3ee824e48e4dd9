// What every command begins with.
import { compileSelector } from '../api/selector.ts';
import { WATCH_FILTER_LABEL } from '../api/kinds/cluster-api.ts';
import { namespaceName } from '../api/schemas.ts';
import type { Client } from '../client/client.ts';
import { connect } from '../client/connect.ts';
import type { Controller } from '../controller/definition.ts';
import { createLogger, type Logger, type LogLevel } from '../telemetry/log.ts';
import { counter } from '../telemetry/metrics.ts';
import { asUsage, flagValues, UsageError } from './flags.ts';
import type { CommonSettings, Flags, OperatorOptions } from './options.ts';

const requests = counter({
  name: 'rest_client_requests_total',
  help: 'Requests to the API server, by answer.',
  labels: ['code', 'method', 'host'],
});

const MAX_REMEMBERED_WARNINGS = 100;

/** Checks the settings, and gives the controllers that they lead to. */
export async function controllersOf<F extends Flags>(
  { name, controllers, wholeCluster, flags: declared }: OperatorOptions<F>,
  { namespaces, watchFilter, flags: given }: CommonSettings<F>,
): Promise<readonly Controller[]> {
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
  const flags = flagValues(declared, given);

  const chosen =
    typeof controllers === 'function' ? await controllers({ flags, namespaces }) : controllers;
  const twin = chosen.find(
    (each, index) => chosen.findIndex((other) => other.name === each.name) < index,
  );
  if (twin) throw new Error(`Two controllers are called "${twin.name}"; give one a name`);
  return chosen;
}

/** Makes the logger and the client. */
export async function connectOperator<F extends Flags>(
  { name, version = '0.0.0' }: OperatorOptions<F>,
  { kubeconfig, context, logLevel, logOutput }: CommonSettings<F>,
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
