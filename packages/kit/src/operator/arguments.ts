// Turns a command line into settings.
import { parseArgs } from 'node:util';
import { entry, trusted } from '../api/json.ts';
import { namespaceName, objectName } from '../api/schemas.ts';
import { messageOf, quoted } from '../api/text.ts';
import { parseDuration } from '../api/time.ts';
import { LOG_LEVELS } from '../telemetry/log.ts';
import { parseAddress } from './address.ts';
import type { Flags, RbacSettings, ReleaseSettings } from './options.ts';
import { COMMANDS, FLAGS } from './usage.ts';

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
  const flags: Flags = { ...FLAGS, ...ownFlags };
  const { values, positionals } = split(argv, flags);
  const given = new Map<string, unknown>(Object.entries(values));
  const text = (name: keyof typeof FLAGS): string | undefined => trusted(given.get(name));
  const read = <T>(name: keyof typeof FLAGS, check: Check<T>): T | undefined => {
    const value = text(name);
    return value === undefined ? undefined : check(value, `--${name}`);
  };

  const [named = 'run', ...extra] = positionals;
  if (extra.length > 0) throw new Error(`Expected one command, but got: ${positionals.join(' ')}`);
  const commands = trusted<(keyof typeof COMMANDS)[]>(Object.keys(COMMANDS));
  const command = oneOf(commands)(named, 'The command');
  // Ignoring one would start an operator for someone who meant to change nothing, or to stop one.
  for (const name of given.keys()) {
    const home = flags[name]?.command ?? command;
    const hint = name === 'dry-run' ? '. To preview what the operator would do, use plan' : '';
    if (home !== command) throw new Error(`--${name} belongs to ${home}${hint}`);
  }
  return {
    command: (['help', 'version'] as const).find((name) => given.has(name)) ?? command,
    output: read('output', oneOf(['text', 'json'])) ?? 'text',
    settings: {
      kubeconfig: text('kubeconfig'),
      context: text('context'),
      namespaces: trusted(given.get('namespace')),
      watchFilter: text('watch-filter'),
      leaderElect: read('leader-elect', oneOf(['true', 'false'])) !== 'false',
      leaderElectionNamespace: read('leader-election-namespace', namespace),
      leaseDurationMs: read('leader-elect-lease-duration', period),
      watchTimeoutMs: read('watch-timeout', period),
      metricsBindAddress: read('metrics-bind-address', address),
      healthProbeBindAddress: read('health-probe-bind-address', address),
      concurrency: read('concurrency', concurrency),
      logLevel: read('log-level', oneOf(LOG_LEVELS)),
      serviceAccount: read('service-account', serviceAccount),
      dryRun: given.has('dry-run'),
      deployment: read('stop-deployment', deployment),
      flags: trusted(Object.fromEntries([...given].filter(([name]) => entry(ownFlags, name)))),
    },
  };
}

function split(argv: readonly string[], flags: Flags): { values: object; positionals: string[] } {
  const args = argv.map((arg, at) => {
    // Go takes one dash too, but here `-namespace` would be the namespace `amespace`.
    const [, name = ''] = /^-([^=]+)/.exec(arg) ?? [];
    if (entry(flags, name)) throw new Error(`Write --${name} with two dashes`);
    // Go operators take the bare flag as true, and kubectl takes `-o=json`.
    const isBare = arg === '--leader-elect' && !/^(true|false)$/.test(argv[at + 1] ?? '');
    return isBare ? `${arg}=true` : arg.replace(/^(-[no])=(?=.)/, '$1');
  });
  const types = Object.entries(flags).map(
    ([name, { value }]) => [name, { type: value ? 'string' : 'boolean' }] as const,
  );
  return parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...Object.fromEntries(types),
      namespace: { type: 'string', short: 'n', multiple: true },
      output: { type: 'string', short: 'o' },
      help: { type: 'boolean', short: 'h' },
    },
  });
}

/** Reads one value, or throws an error that begins with `what`. */
type Check<T> = (value: string, what: string) => T;

function refuse(what: string, wanted: string, value: string): never {
  throw new Error(`${what} must be ${wanted}, not ${quoted(value)}`);
}

function naming<T>(what: string, parse: () => T): T {
  try {
    return parse();
  } catch (cause) {
    throw new Error(`${what}: ${messageOf(cause)}`, { cause });
  }
}

function oneOf<const T extends string>(choices: readonly T[]): Check<T> {
  return (value, what) =>
    choices.find((choice) => choice === value) ??
    refuse(what, `one of ${choices.join(', ')}`, value);
}

function concurrency(value: string, what: string): number {
  if (/^[1-9]\d{0,3}$/.test(value)) return Number(value);
  return refuse(what, 'a whole number from 1 to 9999', value);
}

function period(value: string, what: string): number {
  const milliseconds = naming(what, () => parseDuration(value));
  if (milliseconds >= 1000 && milliseconds <= 3_600_000) return milliseconds;
  return refuse(what, 'from 1s to 1h', value);
}

function address(value: string, what: string): string {
  naming(what, () => parseAddress(value));
  return value;
}

function namespace(value: string, what: string): string {
  return namespaceName.safeParse(value).data ?? refuse(what, "a namespace's name", value);
}

function deployment(value: string, what: string): string {
  return objectName.safeParse(value).data ?? refuse(what, "a Deployment's name", value);
}

function serviceAccount(value: string, what: string): RbacSettings['serviceAccount'] {
  const [home, name, ...rest] = value.split('/');
  if (home && name && rest.length === 0) return { namespace: namespace(home, what), name };
  return refuse(what, 'NAMESPACE/NAME', value);
}
