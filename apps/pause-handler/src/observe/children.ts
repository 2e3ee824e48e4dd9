// What works on for a paused target. Pausing an object does not pause those that it has made.
import {
  controllerOf,
  identityView,
  isNotInstalled,
  kindOf,
  listAt,
  listed,
  mapEach,
  nameOf,
  textAt,
  Unavailable,
  valueAt,
  view,
  type Identity,
  type Kind,
  type Reader,
  type Reads,
  type Reference,
} from '@deckhands/kit';
import { ensure, kindText } from '@deckhands/kit/internal';
import { Cluster, CLUSTER_NAME_LABEL, clusterNameOf } from '@deckhands/kit/kinds';
import { objectId, type ReadObject } from '../api/object.ts';
import type { Problem } from '../api/reasons.ts';
import { isClusterApi } from '../api/source.ts';
import { CLUSTER_API, CROSSPLANE, isOn, KEDA } from '../api/switches.ts';
import { readDefinition } from './kinds.ts';
import { factsOf } from './sources.ts';
import type { Target } from './targets.ts';

export const AUTOSCALER: Kind = { group: 'autoscaling', kind: 'HorizontalPodAutoscaler' };

interface Member {
  readonly isOn: boolean;
  readonly hasAcknowledged: boolean;
  /** The uid of its controller. */
  readonly parent: string | undefined;
  readonly clusterName: string | undefined;
  /** A claim's composite, or what a composite has composed. */
  readonly refs: readonly Reference[];
}

/** The view of an object of Cluster API's or Crossplane's. */
function memberOf(object: ReadObject): Member {
  const how = isClusterApi(kindOf(object)) ? CLUSTER_API : CROSSPLANE;
  const refs = [
    valueAt(object, ['spec', 'resourceRef']),
    ...listAt(object, ['spec', 'resourceRefs']),
    ...listAt(object, ['spec', 'crossplane', 'resourceRefs']),
  ].flatMap((ref) => {
    const [apiVersion, kind, name, namespace = object.metadata.namespace] = [
      'apiVersion',
      'kind',
      'name',
      'namespace',
    ].map((field) => textAt(ref, [field]));
    return apiVersion && kind && name ? { apiVersion, kind, metadata: { name, namespace } } : [];
  });
  return {
    isOn: isOn(object, how),
    hasAcknowledged: how.awaited?.(object) === undefined,
    parent: controllerOf(object)?.uid,
    clusterName: clusterNameOf(object) ?? textAt(object, ['spec', 'clusterName']),
    refs,
  };
}

type Node = Member & Identity;

function childKindOf({ group, kind }: Kind): Kind | undefined {
  const machines = { group: Cluster.group, kind: 'Machine' };
  if (group === `controlplane.${Cluster.group}`) return machines;
  if (group !== Cluster.group) return undefined;
  if (kind === 'MachineDeployment') return { group, kind: 'MachineSet' };
  return kind === 'MachineSet' || kind === 'MachinePool' ? machines : undefined;
}

/** What still works for each target, by its uid. Objects come from `reader`, and CRDs from `reads`. */
export async function stillAtWork(
  reader: Reader,
  reads: Reads,
  targets: readonly Target[],
): Promise<Map<string, Problem>> {
  const problems = new Map<string, Problem>();
  const parents = targets.filter(
    ({ kind: { how } }) => how === KEDA || how === CLUSTER_API || how === CROSSPLANE,
  );
  const runningBelow = descender(
    reader,
    reads,
    new Set(parents.map(({ object }) => objectId(object))),
  );
  await mapEach(parents, async ({ object, kind }) => {
    const problem = await reader.attempt(async () =>
      kind.how === KEDA
        ? autoscalerProblem(reader, object)
        : childrenProblem(await runningBelow({ ...object, ...memberOf(object) })),
    );
    if (problem)
      problems.set(object.metadata.uid, { reason: problem.reason, message: problem.message });
  });
  return problems;
}

function childrenProblem(running: readonly Identity[]): Problem | undefined {
  if (running.length === 0) return undefined;
  const message = `Pausing it does not stop ${listed(running.map(nameOf))}. Add that to spec.targets`;
  return { reason: 'ChildrenRunning', message };
}

/** KEDA says Paused=True before it deletes this, and also while it only keeps it from scaling in. */
async function autoscalerProblem(reader: Reader, object: ReadObject): Promise<Problem | undefined> {
  const name = textAt(object, ['status', 'hpaName']);
  if (!name || !isOn(object, KEDA)) return undefined;
  const found = await reader.get(identityView(AUTOSCALER), { ...object.metadata, name });
  return found && { reason: 'Waiting', message: `KEDA has yet to delete ${nameOf(found)}` };
}

/** Returns the function that finds an object's nearest running descendants, other than targets. */
function descender(
  reader: Reader,
  reads: Reads,
  targets: ReadonlySet<string>,
): (node: Node) => Promise<Node[]> {
  const lists = new Map<string, Promise<Map<string | undefined, Node[]>>>();
  const byParent = async (
    kind: Kind,
    namespace: string,
    cluster: string,
  ): Promise<Map<string | undefined, Node[]>> => {
    const selector = { matchLabels: { [CLUSTER_NAME_LABEL]: cluster } };
    const owner = await reader.get(view(Cluster, factsOf), { namespace, name: cluster });
    const all = await reader.attempt(async () =>
      reader.list(view(kind, memberOf), { namespace, selector }),
    );
    const isAllPaused = owner !== undefined && owner.specPaused !== 'none';
    const groups = new Map<string | undefined, Node[]>();
    if (isAllPaused || isNotInstalled(all)) return groups;
    if (all instanceof Unavailable) throw all;
    for (const each of all) ensure(groups, each.parent, () => []).push(each);
    return groups;
  };

  const composed = async (ref: Reference): Promise<Node | undefined> => {
    const kind = kindOf(ref);
    const definition = reads.attempt(() => readDefinition(reads, kind));
    if (!definition || isNotInstalled(definition)) return undefined;
    if (definition instanceof Unavailable) throw definition;
    if (!CROSSPLANE.isObeyedBy?.(kind, definition)) return undefined;
    const { name, namespace } = ref.metadata;
    const key = { name, namespace: reads.resource(kind).namespaced ? namespace : undefined };
    if (targets.has(objectId({ ...ref, metadata: key }))) return undefined;
    return reader.get(view(kind, memberOf), key);
  };

  const childrenOf = async (node: Node): Promise<Node[]> => {
    const {
      clusterName,
      metadata: { namespace, uid },
    } = node;
    const kind = childKindOf(kindOf(node));
    if (!kind) return (await mapEach(node.refs, composed)).flatMap((child) => child ?? []);
    if (!namespace || !clusterName) return [];
    const key = `${kindText(kind)}/${namespace}/${clusterName}`;
    const groups = await ensure(lists, key, () => byParent(kind, namespace, clusterName));
    return groups.get(uid)?.filter((child) => !targets.has(objectId(child))) ?? [];
  };

  return async (root) => {
    const running: Node[] = [];
    // A Map's loop also visits what is added meanwhile, and each uid only once.
    const paused = new Map([[root.metadata.uid, root]]);
    for (const node of paused.values()) {
      for (const child of await childrenOf(node)) {
        if (child.isOn && child.hasAcknowledged) paused.set(child.metadata.uid, child);
        else running.push(child);
      }
    }
    return running;
  };
}
