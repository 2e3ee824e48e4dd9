// The commands and flags that every operator has, and how --help describes them.
import { LOG_LEVELS } from '../telemetry/log.ts';
import { DEFAULT_CONCURRENCY, type Flags, type OperatorOptions } from './options.ts';

/** Each command, and what it does. */
export const COMMANDS = {
  run: 'Run the operator. This is the default.',
  plan: 'Print the next writes, and why, without sending any.',
  crds: 'Print the CustomResourceDefinitions.',
  rbac: 'Print the roles that the operator needs.',
  release: 'Remove what would block others once the operator is gone.',
};

/** The flags of all commands. */
export const FLAGS = {
  kubeconfig: {
    value: 'FILE',
    description: "Default: KUBECONFIG, the pod's account, then ~/.kube/config.",
  },
  context: { value: 'NAME', description: "Default: the kubeconfig's current context." },
  namespace: { value: 'NAME', description: 'Watch only this namespace. Repeatable. Default: all.' },
  'watch-filter': {
    value: 'VALUE',
    description: 'Reconcile only objects with this cluster.x-k8s.io/watch-filter label.',
  },
  'leader-elect': {
    value: 'true|false',
    description: 'Work only while holding the Lease. Default: true.',
  },
  'leader-election-namespace': {
    value: 'NAME',
    description: "Where the Lease is. Default: the pod's or context's namespace.",
  },
  'leader-elect-lease-duration': {
    value: 'TIME',
    description: 'How long a silent leader keeps the Lease. Default: 15s.',
  },
  'watch-timeout': {
    value: 'TIME',
    description: 'How often a watch is reopened, which finds a dead one. Default: 25s to 35s.',
  },
  'metrics-bind-address': {
    value: 'HOST:PORT',
    description: 'Serve /metrics. Default: 0, which is off.',
  },
  'health-probe-bind-address': {
    value: 'HOST:PORT',
    description: 'Serve /healthz and /readyz. Default: 0, which is off.',
  },
  concurrency: {
    value: 'N',
    description: `Objects that each controller works on at once. Default: ${DEFAULT_CONCURRENCY}.`,
  },
  'log-level': { value: 'LEVEL', description: `One of ${LOG_LEVELS.join(', ')}. Default: info.` },
  output: {
    value: 'text|json',
    description: 'How plan and release print. Also -o. Default: text.',
  },
  'service-account': {
    value: 'NAMESPACE/NAME',
    command: 'rbac',
    description: 'Have rbac also print this account and its bindings.',
  },
  'dry-run': { command: 'release', description: 'Have release only say what it would do.' },
  'stop-deployment': {
    value: 'NAME',
    command: 'release',
    description: 'Have release first scale this Deployment to zero, and wait for it.',
  },
  version: { description: 'Print the version.' },
  help: { description: 'Print this help. Also -h.' },
} satisfies Flags;

/** The text of `--help`, less what this operator would refuse. */
export function helpText<F extends Flags>(
  options: OperatorOptions<F>,
  canRelease: boolean,
): string {
  const hidden = [
    ...(canRelease ? [] : ['release', 'dry-run', 'stop-deployment']),
    ...(options.wholeCluster ? ['namespace', 'watch-filter'] : []),
  ];
  const shown = <T>(items: Record<string, T>): [string, T][] =>
    Object.entries(items).filter(([name]) => !hidden.includes(name));
  const flags = shown<Flags[string]>({ ...options.flags, ...FLAGS }).map(
    ([name, { value, description }]): [string, string] => [
      `--${name}${value ? ` ${value}` : ''}`,
      description,
    ],
  );
  const sections = [
    options.description,
    `Usage: ${options.name} [COMMAND] [FLAGS]`,
    `Commands:\n${table(shown(COMMANDS))}`,
    `Flags:\n${table(flags)}`,
  ];
  return `${sections.filter(Boolean).join('\n\n')}\n`;
}

function table(rows: readonly [string, string][]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`).join('\n');
}
