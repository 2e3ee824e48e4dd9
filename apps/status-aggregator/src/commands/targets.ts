// What a command line asks to have checked.
import {
  entry,
  isNotInstalled,
  nameOf,
  objectName,
  textAt,
  Unavailable,
  UsageError,
  type CommandContext,
  type FileObject,
  type Reference,
} from '@deckhands/kit';
import {
  ClusterStatusAggregate,
  isAggregate,
  StatusAggregate,
  type Aggregate,
} from '../api/kinds.ts';
import { mistakeIn, type ReleaseSpec } from '../api/source.ts';
import { rowOf, type Row } from '../decide/rows.ts';
import { entryFor } from '../observe/inventory.ts';
import { nearMember } from '../observe/members.ts';
import { didYouMean } from '../observe/near-miss.ts';
import { missing } from '../observe/verdict.ts';
import type { Checker } from './checker.ts';

/** Judges what was asked for, once. */
export type Target = (checker: Checker) => Promise<Row[]>;

/** Where a command runs. */
export interface Setting {
  readonly asKind: CommandContext<never, never>['asKind'];
  readonly namespace: string;
  readonly ignore: readonly string[];
}

type AggregateKind = typeof StatusAggregate | typeof ClusterStatusAggregate;

const AGGREGATES: Record<string, readonly AggregateKind[]> = {
  '': [StatusAggregate, ClusterStatusAggregate],
  sagg: [StatusAggregate],
  statusaggregate: [StatusAggregate],
  csagg: [ClusterStatusAggregate],
  clusterstatusaggregate: [ClusterStatusAggregate],
};

const RELEASES: Record<string, ReleaseSpec['kind']> = {
  ks: 'Kustomization',
  kustomization: 'Kustomization',
  hr: 'HelmRelease',
  helmrelease: 'HelmRelease',
  app: 'Application',
  application: 'Application',
};

/** An aggregate by its name, or `KIND/NAME` for an aggregate or a Flux or Argo CD release. */
export function named(text: string, setting: Setting): Target {
  const slash = text.indexOf('/');
  const [sort, name] = [text.slice(0, Math.max(slash, 0)).toLowerCase(), text.slice(slash + 1)];
  const [kinds, kind] = [entry(AGGREGATES, sort), entry(RELEASES, sort)];
  if (objectName.safeParse(name).success) {
    if (kind) return released(kind, name, setting);
    if (kinds && setting.ignore.length > 0) throw new UsageError(NO_IGNORING);
    if (kinds) return (checker) => stored(checker, kinds, name, setting.namespace);
  }
  throw new UsageError(
    `Name an aggregate, or give kustomization/NAME, helmrelease/NAME or application/NAME. To check other objects, use -f`,
  );
}

const NO_IGNORING = '--ignore does not apply to an aggregate';

/** A release, as the only source of an aggregate that is not stored. */
export function released(kind: ReleaseSpec['kind'], name: string, setting: Setting): Target {
  const { asKind, namespace, ignore } = setting;
  const aggregate = asKind(ClusterStatusAggregate, {
    apiVersion: `${ClusterStatusAggregate.group}/${ClusterStatusAggregate.version}`,
    kind: ClusterStatusAggregate.kind,
    // No stored aggregate can have this name, so the release cannot list it.
    metadata: { name: '(check)' },
    spec: { sources: [{ name: 'release', release: { kind, name, namespace, ignore } }] },
  });
  return (checker) => checker.aggregate(aggregate);
}

/** The aggregates in files by their sources, and the other objects as they are in the cluster. */
export function inFiles(objects: readonly FileObject[], setting: Setting): Target {
  const { namespace } = setting;
  const aggregates = objects.filter(isAggregate).map((object) => asAggregate(object, setting));
  const manifests = objects.filter((object) => !isAggregate(object));
  const entries = manifests.map((object) => ({
    ...entryFor(object),
    namespace: object.metadata.namespace ?? namespace,
  }));
  // `helm template` prints hooks too, which exist only for a while.
  const hooks = manifests.map((object) =>
    textAt(object, ['metadata', 'annotations', 'helm.sh/hook']),
  );
  return async (checker) => {
    const rows = (await checker.entries(entries)).filter(
      ({ reason }, index) => !(hooks[index] && reason === 'SourceMissing'),
    );
    if (rows.length + aggregates.length === 0) throw new Error(NOTHING_LEFT);
    for (const aggregate of aggregates) rows.push(...(await checker.aggregate(aggregate)));
    return rows;
  };
}

/** Says that a file's objects were all left out. */
export const NOTHING_LEFT = 'There is nothing to check: every object is ignored, or is a hook';

function asAggregate(object: FileObject, { asKind, namespace }: Setting): Aggregate {
  const aggregate: Aggregate =
    object.kind === StatusAggregate.kind
      ? asKind(StatusAggregate, object, namespace)
      : asKind(ClusterStatusAggregate, object);
  for (const [index, source] of aggregate.spec.sources.entries()) {
    const mistake = mistakeIn(source);
    if (mistake) throw new Error(`${nameOf(object)}: spec.sources[${index}]: ${mistake}`);
  }
  return aggregate;
}

async function stored(
  checker: Checker,
  kinds: readonly AggregateKind[],
  name: string,
  namespace: string,
): Promise<Row[]> {
  const candidates = kinds.map(({ group, version, kind, scope }): Reference => {
    const metadata = { name, namespace: scope === 'Namespaced' ? namespace : undefined };
    return { apiVersion: `${group}/${version}`, kind, metadata };
  });
  const rows: Row[] = [];
  for (const object of candidates) {
    const found = await checker.reader.attempt(() => checker.find(object));
    if (isNotInstalled(found)) {
      throw new Error(`${object.kind} is not installed. Use -f FILE or --helm-release NAME`);
    }
    // A tenant who has misspelt a name should hear of that, and not of the cluster's kind.
    if (found instanceof Unavailable && found.reason === 'Forbidden' && rows.length > 0) break;
    if (found instanceof Unavailable) throw found;
    if (found) return checker.aggregate(found);
    rows.push(rowOf({ object, verdict: { faults: missing('does not exist') } }));
  }
  for (const row of rows) {
    const meant = await nearMember(checker.reader, row.object);
    if (meant) return [{ ...row, message: `${row.message}${didYouMean(meant)}` }];
  }
  return rows.slice(0, 1);
}
