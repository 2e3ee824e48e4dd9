// Whether a source is paused, and which sources a policy follows.
import {
  chosenNamespaces,
  entry,
  hasAnnotation,
  identityView,
  isNotInstalled,
  keyText,
  kindOf,
  kindText,
  parseKey,
  textAt,
  Unavailable,
  valueAt,
  view,
  type Identity,
  type Key,
  type Kind,
  type Reads,
} from '@deckhands/kit';
import {
  Cluster,
  clusterNameOf,
  DELETE_FOR_MOVE_ANNOTATION,
  PAUSED_ANNOTATION,
} from '@deckhands/kit/kinds';
import type { Policy } from './api.ts';
import { CAPZ_GROUP } from './capz.ts';
import { parseKindText } from './kinds.ts';
import { RECORD_ANNOTATION, recordOf } from './record.ts';
import { deliverersOf } from './self-lock.ts';
import type { Observed } from './switches.ts';

/** Where a source is. It is read in whichever version the server prefers. */
export interface SourceRef extends Key {
  readonly kind: Kind;
}

/** What is known of a source. */
export interface Source extends SourceRef {
  /** How records name it. */
  readonly id: string;
  readonly state: 'Paused' | 'Running' | 'NotFound' | 'Unreadable';
  readonly why: string;
  /** Whether its own controller stands still, which an annotation of ours also brings about. */
  readonly isStopped: boolean;
  readonly clusterName: string | undefined;
  readonly cluster: Identity | undefined;
  /** The Flux objects that deliver it or its Cluster. */
  readonly deliverers: readonly string[];
}

/** What matters of a source or a Cluster. */
interface Facts {
  readonly specPaused: boolean;
  /** Who wrote its paused annotation. It is unknown if its record cannot be opened. */
  readonly annotation: 'none' | 'ours' | 'theirs' | 'unknown';
  readonly isMoving: boolean;
  readonly clusterName: string | undefined;
  readonly deliverers: readonly string[];
}

type Answer = (Facts & Identity) | Unavailable | undefined;

function isCluster(kind: Kind): boolean {
  return kindText(kind) === kindText(Cluster);
}

/** The view of a source. */
export function factsOf(object: Observed): Facts {
  const { name, namespace } = object.metadata;
  if (!namespace) throw new Error('it is cluster-scoped, so belongs to no Cluster');
  const paused = isCluster(kindOf(object)) && (valueAt(object, ['spec', 'paused']) ?? false);
  if (typeof paused !== 'boolean') throw new Error('spec.paused is neither true nor false');
  return {
    specPaused: paused,
    annotation: annotationOf(object),
    isMoving: hasAnnotation(object, DELETE_FOR_MOVE_ANNOTATION),
    clusterName: isCluster(kindOf(object))
      ? name
      : (clusterNameOf(object) ?? textAt(object, ['spec', 'clusterName'])),
    deliverers: deliverersOf(object),
  };
}

function annotationOf(object: Observed): Facts['annotation'] {
  const value = entry(object.metadata.annotations, PAUSED_ANNOTATION);
  if (value === undefined) return 'none';
  const record = recordOf(object);
  if (record instanceof Error) return 'unknown';
  const isOurs =
    record?.path.at(-1) === PAUSED_ANNOTATION &&
    record.previous === undefined &&
    record.written === value;
  return isOurs ? 'ours' : 'theirs';
}

/** Judges a source from what was read of it and of its Cluster. */
export function judge(ref: SourceRef, own: Answer, ofCluster: Answer): Source {
  const [object, cluster] = [own, ofCluster].map((each) =>
    each instanceof Unavailable ? undefined : each,
  );
  const verdict = (state: Source['state'], why: string): Source => ({
    ...ref,
    id: `${kindText(ref.kind)}/${keyText(ref)}`,
    state,
    why,
    isStopped: state === 'Paused' || (state === 'Running' && object?.annotation === 'ours'),
    clusterName: isCluster(ref.kind) ? ref.name : object?.clusterName,
    cluster,
    deliverers: [...(object?.deliverers ?? []), ...(cluster?.deliverers ?? [])],
  });
  const unanswered = (answer: Answer, what: string): Source =>
    answer instanceof Unavailable
      ? verdict(isNotInstalled(answer) ? 'NotFound' : 'Unreadable', answer.message)
      : verdict('NotFound', `${what} does not exist`);

  const name = `${ref.kind.kind} ${keyText(ref)}`;
  if (!object) return unanswered(own, name);
  // A move wipes an object's annotations just before it deletes it, which is not a resume.
  if (object.isMoving || cluster?.isMoving) return verdict('NotFound', `${name} has been moved`);
  const clusterName = `Cluster ${keyText({ ...ref, name: object.clusterName ?? '' })}`;
  if (cluster?.specPaused) return verdict('Paused', `${clusterName} has spec.paused`);
  if (object.annotation === 'theirs') return verdict('Paused', `${name} has the paused annotation`);
  if (object.annotation === 'unknown') {
    const why = `${name} has the paused annotation, and its ${RECORD_ANNOTATION} cannot be opened to say whose`;
    return verdict('Unreadable', why);
  }
  if (cluster) return verdict('Running', `${name} is not paused`);
  if (object.clusterName) return unanswered(ofCluster, clusterName);
  return verdict('NotFound', `${name} has no owner or label that names its Cluster`);
}

function clusterKey({ namespace }: SourceRef, own: Answer): Key | undefined {
  const name = own instanceof Unavailable ? undefined : own?.clusterName;
  return name ? { namespace, name } : undefined;
}

/** Reads a source from the cache. */
export function readSource(ctx: Reads, ref: SourceRef): Source {
  const read = (kind: Kind, key: Key): Answer =>
    ctx.attempt(() => ctx.get(view(kind, factsOf), key));
  const own = read(ref.kind, ref);
  const key = clusterKey(ref, own);
  return judge(ref, own, key && read(Cluster, key));
}

/** Reads a source from the server itself. */
export async function readSourceLive(ctx: Reads, ref: SourceRef): Promise<Source> {
  const read = (kind: Kind, key: Key): Promise<Answer> =>
    ctx.attempt(() => ctx.live.get(view(kind, factsOf), key));
  const own = await read(ref.kind, ref);
  const key = clusterKey(ref, own);
  return judge(ref, own, isCluster(ref.kind) ? own : key && (await read(Cluster, key)));
}

/** The source that a record names. */
export function parseSourceId(id: string): SourceRef {
  const slash = id.indexOf('/');
  return { kind: parseKindText(id.slice(0, slash)), ...parseKey(id.slice(slash + 1)) };
}

/** Whether it cannot be said if a source is paused. */
export function isUnknown({ state }: Source): boolean {
  return state === 'NotFound' || state === 'Unreadable';
}

/** The kind of a policy's sources. */
export function sourceKind({ apiVersion, kind }: NonNullable<Policy['spec']['source']>): Kind {
  if (apiVersion) return { group: kindOf({ apiVersion, kind }).group, kind };
  return { group: kind === Cluster.kind ? Cluster.group : CAPZ_GROUP, kind };
}

/** Where a policy looks for targets and selected sources. `undefined` means everywhere. */
export function namespacesOf(ctx: Reads, policy: Policy): readonly string[] | undefined {
  if (policy.metadata.namespace) return [policy.metadata.namespace];
  const beside = policy.spec.source?.namespace;
  return chosenNamespaces(ctx, policy.spec) ?? (beside ? [beside] : ctx.namespaces);
}

/** The sources that a policy follows. It throws if a selector cannot be answered. */
export function sourcesOf(ctx: Reads, policy: Policy): Source[] {
  const { source } = policy.spec;
  if (!source) return [];
  const { name, selector } = source;
  const kind = sourceKind(source);
  const keys: Key[] = name
    ? [{ name, namespace: policy.metadata.namespace ?? source.namespace }]
    : ctx
        .list(identityView(kind), { namespace: namespacesOf(ctx, policy), selector })
        .map(({ metadata }) => ({ name: metadata.name, namespace: metadata.namespace }));
  return keys.map((key) => readSource(ctx, { kind, ...key }));
}

/** Whether a Cluster exists. */
export function hasCluster(ctx: Reads, key: Key): boolean {
  return ctx.get(identityView(Cluster), key) !== undefined;
}
