// Turns a command line into settings, and describes it in --help.
import { parseArgs } from 'node:util';
import { trusted } from '../api/json.ts';
import { parseDuration } from '../api/time.ts';
import { LOG_LEVELS } from '../telemetry/log.ts';
import {
  DEFAULT_CONCURRENCY,
  type Flags,
  type OperatorOptions,
  type ReleaseSettings,
  type RbacSettings,
} from './options.ts';

const COMMANDS = {
  run: 'Run the operator. This is the default.',
  plan: 'Print the next writes, and why, without sending any.',
  crds: 'Print the CustomResourceDefinitions.',
  rbac: 'Print the roles that the operator needs.',
  release: 'Remove what would block others once the operator is gone.',
};

const FLAGS = {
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
    description: 'Have rbac also print this account and its bindings.',
  },
  'dry-run': { description: 'Have release only say what it would do.' },
  'stop-deployment': {
    value: 'NAME',
    description: 'Have release first scale this Deployment to zero, and wait for it.',
  },
  version: { description: 'Print the version.' },
  help: { description: 'Print this help. Also -h.' },
} satisfies Flags;

/** What a command line asks for. */
export interface Invocation<F extends Flags> {
  readonly command: keyof typeof COMMANDS | 'help' | 'version';
  readonly output: 'text' | 'json';
  readonly settings: RbacSettings<F> & ReleaseSettings<F>;
}

/** Throws an error that names the mistake, if there is one. */
export function parseArguments<F extends Flags>(
  argv: readonly string[],
  ownFlags: F | undefined,
): Invocation<F> {
  const declared = Object.entries<Flags[string]>({ ...FLAGS, ...ownFlags });
  const { values, positionals } = parseArgs({
    // Go operators take the bare flag as true.
    args: argv.map((arg, at) =>
      arg === '--leader-elect' && !/^(true|false)$/.test(argv[at + 1] ?? '') ? `${arg}=true` : arg,
    ),
    allowPositionals: true,
    options: {
      ...Object.fromEntries(
        declared.map(([name, { value }]) => [
          name,
          { type: value ? 'string' : 'boolean' } as const,
        ]),
      ),
      namespace: { type: 'string', short: 'n', multiple: true },
      output: { type: 'string', short: 'o' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const given = new Map<string, unknown>(Object.entries(values));
  const text = (name: keyof typeof FLAGS): string | undefined => trusted(given.get(name));
  const period = (name: keyof typeof FLAGS): number | undefined => periodOf(name, text(name));
  if (positionals.length > 1)
    throw new Error(`Expected one command, but got: ${positionals.join(' ')}`);

  const command =
    oneOf(
      'The command',
      positionals[0],
      trusted<(keyof typeof COMMANDS)[]>(Object.keys(COMMANDS)),
    ) ?? 'run';
  const output = oneOf('--output', text('output'), ['text', 'json']) ?? 'text';
  if (given.has('dry-run') && command !== 'release') {
    throw new Error(
      '--dry-run belongs to release. To preview what the operator would do, use plan',
    );
  }
  return {
    command: (['help', 'version'] as const).find((name) => given.has(name)) ?? command,
    output,
    settings: {
      kubeconfig: text('kubeconfig'),
      context: text('context'),
      namespaces: values.namespace,
      watchFilter: text('watch-filter'),
      leaderElect: oneOf('--leader-elect', text('leader-elect'), ['true', 'false']) !== 'false',
      leaderElectionNamespace: text('leader-election-namespace'),
      leaseDurationMs: period('leader-elect-lease-duration'),
      watchTimeoutMs: period('watch-timeout'),
      metricsBindAddress: text('metrics-bind-address'),
      healthProbeBindAddress: text('health-probe-bind-address'),
      concurrency: concurrency(text('concurrency')),
      logLevel: oneOf('--log-level', text('log-level'), LOG_LEVELS),
      serviceAccount: serviceAccount(text('service-account')),
      dryRun: given.has('dry-run'),
      deployment: text('stop-deployment'),
      flags: trusted(Object.fromEntries([...given].filter(([name]) => name in (ownFlags ?? {})))),
    },
  };
}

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

function oneOf<const T extends string>(
  what: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined {
  const chosen = choices.find((choice) => choice === value);
  if (chosen || value === undefined) return chosen;
  throw new Error(`${what} must be one of ${choices.join(', ')}, not "${value}"`);
}

function concurrency(value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (/^[1-9]\d{0,3}$/.test(value)) return Number(value);
  throw new Error(`--concurrency must be a whole number from 1 to 9999, not "${value}"`);
}

function periodOf(flag: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  const milliseconds = parseDuration(value);
  if (milliseconds >= 1000 && milliseconds <= 3_600_000) return milliseconds;
  throw new Error(`--${flag} must be from 1s to 1h, not "${value}"`);
}

function serviceAccount(value: string | undefined): RbacSettings['serviceAccount'] {
  if (value === undefined) return undefined;
  const [namespace, name, ...rest] = value.split('/');
  if (namespace && name && rest.length === 0) return { namespace, name };
  throw new Error(`--service-account must be NAMESPACE/NAME, not "${value}"`);
}
