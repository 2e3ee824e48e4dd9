import {
  command,
  durationBetween,
  nameOf,
  objectName,
  Unavailable,
  UsageError,
  type ClusterReader,
  type Reader,
} from '@deckhands/kit';
import { ignored } from '../api/source.ts';
import { lastingFailure, readyOf, type Row } from '../decide/rows.ts';
import { entryFor } from '../observe/inventory.ts';
import { isIgnored } from '../observe/releases.ts';
import { Checker, Memory } from './checker.ts';
import { judgeOffline } from './offline.ts';
import { print, progressOf, resultOf, type Result } from './result.ts';
import { inFiles, named, NOTHING_LEFT, released, type Target } from './targets.ts';

/** `status-aggregator check`. */
export const check = command({
  description: 'Say whether a release, some manifests or an aggregate is healthy, and if not, why.',
  arguments: {
    name: {
      value: 'NAME',
      description: 'An aggregate, or kustomization/NAME, helmrelease/NAME or application/NAME.',
    },
  },
  flags: {
    filename: {
      value: 'FILE',
      short: 'f',
      repeatable: true,
      description: 'Aggregates or any manifests, in YAML or JSON. - is standard input.',
    },
    'helm-release': { value: 'NAME', schema: objectName, description: 'A Helm release.' },
    ignore: {
      value: 'KIND[/NAME]',
      schema: ignored,
      repeatable: true,
      description: 'Leave this out of the release or the files.',
    },
    wait: {
      value: 'TIME',
      schema: durationBetween('0s', '168h'),
      bare: '10m',
      description: 'Wait until all is ready, or a failure will not mend by itself.',
    },
    offline: { description: 'Judge the objects as the files give them, with no cluster.' },
  },
  async run(ctx) {
    const { name } = ctx.arguments;
    const { filename: files, 'helm-release': release, ignore, wait, offline } = ctx.flags;
    if ([name, files[0], release].filter((given) => given !== undefined).length !== 1) {
      throw new UsageError('Give one of NAME, -f FILE and --helm-release NAME');
    }
    if (offline && (files.length === 0 || wait !== undefined)) {
      throw new UsageError('--offline needs -f FILE, and cannot --wait');
    }
    const given = files.length > 0 ? await ctx.readObjects(files, { allowsUnnamed: offline }) : [];
    const objects = given.filter((object) => !isIgnored(ignore, entryFor(object)));
    if (objects.length === 0 && given.length > 0) throw new Error(NOTHING_LEFT);
    if (offline) return finding(judgeOffline(objects));

    const cluster = await ctx.connect();
    const setting = { asKind: ctx.asKind.bind(ctx), namespace: cluster.namespace, ignore };
    const target =
      name !== undefined
        ? named(name, setting)
        : release !== undefined
          ? released('Helm', release, setting)
          : inFiles(objects, setting);
    return finding(await follow(cluster, target, wait, (line) => ctx.progress(line)));
  },
  print,
});

function finding(rows: readonly Row[]): { ok: Result['ready']; result: Result } {
  const result = resultOf(rows);
  return { ok: result.ready, result };
}

/** Asks the server once, and opens watches only if there is something to wait for. */
async function follow(
  cluster: ClusterReader,
  target: Target,
  timeoutMs: number | undefined,
  say: (line: string) => void,
): Promise<Row[]> {
  const memory = new Memory();
  const pass = (reader: Reader): Promise<Row[]> => target(new Checker(reader, memory));
  const once = (): Promise<Row[]> => cluster.observe(({ live }) => pass(live), { watch: 'all' });
  if (!timeoutMs) return once();

  const until = (rows: Row[]): boolean => {
    const failure = lastingFailure(rows);
    if (failure) say(`Not waiting, since ${nameOf(failure.object)} will not mend by itself`);
    else if (readyOf(rows) !== 'True') say(progressOf(rows));
    return failure !== undefined || readyOf(rows) === 'True';
  };
  const first = await once().catch((error: unknown) => {
    if (!(error instanceof Unavailable) || error.reason !== 'Disconnected') throw error;
    say(error.message);
  });
  if (first && until(first)) return first;
  // A watch may lag, so only the server itself can open the gate.
  const confirmed = async (reader: Reader): Promise<Row[]> => {
    const rows = await pass(reader);
    return readyOf(rows) === 'True' ? pass(reader.live) : rows;
  };
  const last = await cluster.observe(confirmed, { watch: 'all', wait: { timeoutMs, until } });
  if (readyOf(last) !== 'True' && !lastingFailure(last)) say('The time to wait is up');
  return last;
}
