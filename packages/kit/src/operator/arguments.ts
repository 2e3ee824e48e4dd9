// Turns a command line into settings.
import { parseArgs } from 'node:util';
import { entry, trusted } from '../api/json.ts';
import { quoted } from '../api/text.ts';
import { asUsage, flagValues, takesValue, UsageError, type Flags } from './flags.ts';
import type { RbacSettings, ReleaseSettings } from './options.ts';
import { COMMANDS, FLAGS } from './usage.ts';

/** What a command line asks for. */
export interface Invocation<F extends Flags> {
  readonly command: keyof typeof COMMANDS | 'help' | 'version';
  readonly output: 'text' | 'json';
  readonly settings: RbacSettings<F> & ReleaseSettings<F>;
}

type Given = Readonly<Record<string, unknown>>;

/** Throws a `UsageError` that names the mistake, if there is one. */
export function parseArguments<F extends Flags>(
  argv: readonly string[],
  ownFlags: F | undefined,
): Invocation<F> {
  const flags: Flags = { ...FLAGS, ...ownFlags };
  const { values, positionals } = split(argv, flags);
  const [command = 'run', ...extra] = positionals;
  if (extra.length > 0) {
    throw new UsageError(`Expected one command, but got: ${positionals.join(' ')}`);
  }
  if (!entry(COMMANDS, command)) {
    const names = Object.keys(COMMANDS).join(', ');
    throw new UsageError(`The command must be one of ${names}, not ${quoted(command)}`);
  }
  // Ignoring one would start an operator for someone who meant to change nothing, or to stop one.
  for (const name of Object.keys(values)) {
    const home = flags[name]?.command ?? command;
    const hint = name === 'dry-run' ? '. To preview what the operator would do, use plan' : '';
    if (home !== command) throw new UsageError(`--${name} belongs to ${home}${hint}`);
  }
  const common = flagValues(FLAGS, among(FLAGS, values));
  return {
    command: (['help', 'version'] as const).find((name) => common[name]) ?? trusted(command),
    output: common.output,
    settings: {
      kubeconfig: common.kubeconfig,
      context: common.context,
      namespaces: common.namespace.length > 0 ? common.namespace : undefined,
      watchFilter: common['watch-filter'],
      leaderElect: common['leader-elect'] === 'true',
      leaderElectionNamespace: common['leader-election-namespace'],
      leaseDurationMs: common['leader-elect-lease-duration'],
      watchTimeoutMs: common['watch-timeout'],
      metricsBindAddress: common['metrics-bind-address'],
      healthProbeBindAddress: common['health-probe-bind-address'],
      concurrency: common.concurrency,
      logLevel: common['log-level'],
      serviceAccount: common['service-account'],
      dryRun: common['dry-run'],
      deployment: common['stop-deployment'],
      flags: trusted(among(ownFlags, values)),
    },
  };
}

function among(flags: Flags | undefined, given: Given): Given {
  return Object.fromEntries(Object.entries(given).filter(([name]) => entry(flags, name)));
}

function split(argv: readonly string[], flags: Flags): { values: Given; positionals: string[] } {
  const options = Object.entries(flags).map(([name, flag]) => {
    const { short, repeatable: multiple = false } = flag;
    const type = takesValue(flag) ? 'string' : 'boolean';
    return [name, { type, multiple, ...(short && { short }) }] as const;
  });
  const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
  const args = argv.map((arg, at) => (at < end ? respelt(arg, argv[at + 1], flags) : arg));
  return asUsage(() =>
    parseArgs({ args, allowPositionals: true, options: Object.fromEntries(options) }),
  );
}

/** Turns the spellings that kubectl and Go operators take into ones that `parseArgs` does. */
function respelt(arg: string, next: string | undefined, flags: Flags): string {
  const [, dashes, word = '', value] = /^(--?)([^=]+)(=.*)?$/s.exec(arg) ?? [];
  // Go takes one dash too, but here `-namespace` would be the namespace `amespace`.
  if (dashes === '-' && entry(flags, word)) throw new UsageError(`Write --${word} with two dashes`);
  const name = dashes === '-' ? Object.keys(flags).find((key) => flags[key]?.short === word) : word;
  const flag = entry(flags, name ?? '');
  if (!flag) return arg;
  if (value !== undefined) return `--${name}${value}`;
  if (flag.bare === undefined) return arg;
  const hasValue =
    next !== undefined && !next.startsWith('-') && flag.schema?.safeParse(next).success;
  return hasValue ? arg : `--${name}=${flag.bare}`;
}
