// Whether a source is paused, and which sources a policy follows.
import {
  chosenNamespaces,
  identityView,
  isNotInstalled,
  isTerminating,
  kindOf,
  mapEach,
  NamespaceNames,
  textAt,
  Unavailable,
  valueAt,
  view,
  type Identity,
  type Key,
  type Kind,
  type Query,
  type Reader,
} from '@deckhands/kit';
import { ensure, jsonEqual, keyText, kindText } from '@deckhands/kit/internal';
import { Cluster, clusterNameOf } from '@deckhands/kit/kinds';
import { isMoved, type ReadObject } from '../api/object.ts';
import type { Policy } from '../api/policy.ts';
import { isOwnCause, RECORD_ANNOTATION, recordOf } from '../api/record.ts';
import { isCluster, sourceId, sourceKind, type SourceRef } from '../api/source.ts';
import { CLUSTER, CLUSTER_API, isOn, isSetByUs, pausesWith, type Switch } from '../api/switches.ts';
import { deliverersOf } from './self-lock.ts';

/** A policy, and what its entries choose for. */
export interface Scope {
  readonly policy: Policy;
  /** Where it looks for targets and selected sources. `undefined` means everywhere. */
  readonly namespaces: readonly string[] | undefined | Unavailable;
  /** The sources that it follows. */
  readonly sources: readonly ObservedSource[];
}

export interface ObservedSource extends SourceRef {
  /** How records name it. */
  readonly id: string;
  readonly state: 'Paused' | 'Running' | 'NotFound' | 'Unreadable';
  readonly why: string;
  /** Whether its own controller stands still, which a hold of ours also brings about. */
  readonly isStopped: boolean;
  readonly clusterName: string | undefined;
  readonly cluster: Identity | undefined;
  /** The Flux and Argo CD objects that deliver it or its Cluster. */
  readonly deliverers: readonly string[];
}

/** Whose pause it is. One of ours does not count, or it would keep itself going. */
type Pauser = 'none' | 'ours' | 'theirs' | 'unknown';

interface Facts {
  readonly specPaused: Pauser;
  readonly annotation: Pauser;
  readonly isMoving: boolean;
  readonly clusterName: string | undefined;
  readonly deliverers: readonly string[];
}

type Answer = (Facts & Identity) | Unavailable | undefined;

/** The view of a source. */
export function factsOf(object: ReadObject): Facts {
  const { name, namespace } = object.metadata;
  if (!namespace) throw new Error('it is cluster-scoped, so belongs to no Cluster');
  const paused = isCluster(kindOf(object)) && (valueAt(object, ['spec', 'paused']) ?? false);
  if (typeof paused !== 'boolean') throw new Error('spec.paused is neither true nor false');
  return {
    specPaused: paused ? pauserOf(object, CLUSTER) : 'none',
    annotation: pauserOf(object, CLUSTER_API),
    isMoving: isMoved(object),
    clusterName: isCluster(kindOf(object))
      ? name
      : (clusterNameOf(object) ?? textAt(object, ['spec', 'clusterName'])),
    deliverers: deliverersOf(object),
  };
}

function pauserOf(object: ReadObject, how: Switch): Pauser {
  if (!isOn(object, how)) return 'none';
  const record = recordOf(object);
  if (record instanceof Error) return 'unknown';
  if (!record) return isSetByUs(object, how) ? 'ours' : 'theirs';
  const isOurs =
    jsonEqual(record.path, how.path) &&
    !pausesWith(how, record.previous) &&
    record.written === valueAt(object, how.path);
  // A manual or timed hold on a Cluster ends by itself, so others can safely follow it.
  const leads = how === CLUSTER && record.holders.some(({ cause }) => isOwnCause(cause));
  return isOurs && !leads ? 'ours' : 'theirs';
}

/** Judges a source from what was read of it and of its Cluster. */
export function judge(ref: SourceRef, own: Answer, ofCluster: Answer): ObservedSource {
  const [object, cluster] = [own, ofCluster].map((each) =>
    each instanceof Unavailable ? undefined : each,
  );
  const found = (state: ObservedSource['state'], why: string): ObservedSource => ({
    ...ref,
    id: sourceId(ref),
    state,
    why,
    isStopped:
      state === 'Paused' ||
      (state === 'Running' && (object?.annotation === 'ours' || cluster?.specPaused === 'ours')),
    clusterName: isCluster(ref.kind) ? ref.name : object?.clusterName,
    cluster,
    deliverers: [...(object?.deliverers ?? []), ...(cluster?.deliverers ?? [])],
  });
  const unanswered = (answer: Answer, what: string): ObservedSource =>
    answer instanceof Unavailable
      ? found(isNotInstalled(answer) ? 'NotFound' : 'Unreadable', answer.message)
      : found('NotFound', `${what} does not exist`);

  const name = `${ref.kind.kind} ${keyText(ref)}`;
  if (!object) return unanswered(own, name);
  // A move wipes an object's annotations just before it deletes it, which is not a resume.
  if (object.isMoving || cluster?.isMoving) return found('NotFound', `${name} has been moved`);
  const clusterName = `Cluster ${keyText({ ...ref, name: object.clusterName ?? '' })}`;
  if (cluster?.specPaused === 'theirs') return found('Paused', `${clusterName} has spec.paused`);
  if (object.annotation === 'theirs') return found('Paused', `${name} has the paused annotation`);
  if (object.annotation === 'unknown' || cluster?.specPaused === 'unknown') {
    const why = `${object.annotation === 'unknown' ? name : clusterName} is paused, and its ${RECORD_ANNOTATION} cannot be opened to say whose`;
    return found('Unreadable', why);
  }
  if (cluster) return found('Running', `${name} is not paused`);
  if (object.clusterName) return unanswered(ofCluster, clusterName);
  return found('NotFound', `${name} has no owner or label that names its Cluster`);
}

/** Whether it cannot be said if a source is paused. */
export function isUnknown({ state }: ObservedSource): boolean {
  return state === 'NotFound' || state === 'Unreadable';
}

/** Reads sources side by side. Many are read sooner `listedIn` their namespaces than one by one. */
export async function readSources(
  reader: Reader,
  refs: readonly SourceRef[],
  listedIn?: Query['namespace'],
): Promise<Map<string, ObservedSource>> {
  const lists = new Map<string, Promise<Map<string, Answer>>>();
  const list = async (kind: Kind): Promise<Map<string, Answer>> => {
    const all = await reader.list(view(kind, factsOf), { namespace: listedIn });
    return new Map(all.map((each) => [keyText(each.metadata), each]));
  };
  const read = (kind: Kind, key: Key): Promise<Answer> =>
    reader.attempt(async () => {
      if (!listedIn) return reader.get(view(kind, factsOf), key);
      return (await ensure(lists, kindText(kind), () => list(kind))).get(keyText(key));
    });
  const readSource = async (ref: SourceRef): Promise<ObservedSource> => {
    const own = await read(ref.kind, ref);
    if (isCluster(ref.kind)) return judge(ref, own, own);
    const name = own instanceof Unavailable ? undefined : own?.clusterName;
    return judge(ref, own, name ? await read(Cluster, { ...ref, name }) : undefined);
  };
  const distinct = new Map(refs.map((ref) => [sourceId(ref), ref]));
  const sources = await Promise.all([...distinct.values()].map(readSource));
  return new Map(sources.map((source) => [source.id, source]));
}

/** Where a policy looks, and which sources it follows. It throws if a fleet cannot be listed. */
export async function followedBy(
  reader: Reader,
  { metadata: { namespace: own }, spec }: Policy,
): Promise<Pick<Scope, 'namespaces'> & { refs: SourceRef[] }> {
  const { source } = spec;
  const beside = own ?? source?.namespace;
  const chosen = own ? [own] : await reader.attempt(async () => chosenNamespaces(reader, spec));
  const namespaces = chosen ?? (beside ? [beside] : reader.namespaces);
  if (!source) return { namespaces, refs: [] };
  const kind = sourceKind(source);
  if (source.name) return { namespaces, refs: [{ kind, namespace: beside, name: source.name }] };
  if (namespaces instanceof Unavailable) throw namespaces;
  const query = { namespace: namespaces, selector: source.selector };
  const fleet = await reader.list(identityView(kind), query);
  const refs = fleet.map(({ metadata: { namespace, name } }) => ({ kind, namespace, name }));
  return { namespaces, refs };
}

/** The ids of missing sources, by how they went. One that is in neither could not be judged. */
export interface MissingSources {
  /** Their namespace was being deleted when they were first missed. */
  readonly withNamespace: ReadonlySet<string>;
  /** They went by themselves, as in a move, and a later deletion of the namespace changes nothing. */
  readonly alone: readonly string[];
}

export async function missingSources(
  { live }: Reader,
  { status }: Policy,
  sources: Iterable<ObservedSource>,
): Promise<MissingSources> {
  const known = new Set(status?.missingSources);
  const [withNamespace, alone] = [new Set<string>(), new Set<string>()];
  const missing = [...sources].filter(({ state }) => state === 'NotFound');
  await mapEach(missing, async ({ id, namespace }) => {
    if (known.has(id) || !namespace) return void alone.add(id);
    // Live, since the cache may hear of the source's deletion before the namespace's.
    const found = await live.attempt(() => live.get(NamespaceNames, { name: namespace }));
    if (found instanceof Unavailable) return;
    (found && isTerminating(found) ? withNamespace : alone).add(id);
  });
  return { withNamespace, alone: [...alone].toSorted() };
}
