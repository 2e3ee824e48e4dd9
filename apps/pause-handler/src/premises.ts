// What a write to a target takes for granted, and how to ask the server whether that is so.
import {
  chosenNamespacesLive,
  hasAnnotation,
  identityView,
  isTerminating,
  jsonEqual,
  kindText,
  liveIfUnedited,
  Unavailable,
  type Reads,
} from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import type { Policy } from './api.ts';
import type { Step } from './hold.ts';
import type { Decision, Situation } from './intent.ts';
import { MANUAL } from './record.ts';
import { namespacesOf, parseSourceId, readSourceLive, sourceKind, type Source } from './sources.ts';

/** Something that the cache said. */
export interface Premise {
  /** Names it for people. Premises with the same name are the same. */
  readonly about: string;
  readonly holds: () => Promise<boolean>;
}

/** Returns the function that gives a step's premises. */
export function premisesOf(
  ctx: Reads,
  { policy, sources, causes, read }: Situation,
): (decision: Decision, step: Step) => Premise[] {
  const { source: spec } = policy.spec;
  const followed = new Map(sources.map((source) => [source.id, source]));
  const namespaces = isTerminating(policy) ? [] : ctx.attempt(() => namespacesOf(ctx, policy));
  const ofPolicy = { about: 'The policy', holds: () => isCurrent(ctx, policy) };
  const ofNamespaces = {
    about: 'The choice of namespaces',
    holds: async () => namespaces instanceof Unavailable || areChosen(ctx, policy, namespaces),
  };
  const ofState = (source: Source): Premise => ({
    about: source.id,
    holds: () => isStill(ctx, source),
  });

  /** A source that the spec does not follow now must not have vanished, or still be in the fleet. */
  const ofFormer = (cause: string): Premise[] => {
    const ref = parseSourceId(cause);
    if (!spec || kindText(ref.kind) !== kindText(sourceKind(spec))) return [];
    if (isTerminating(policy)) return [ofState(read(ref))];
    if (!spec.selector || namespaces instanceof Unavailable) return [];
    if (namespaces && !namespaces.includes(ref.namespace ?? '')) return [ofNamespaces];
    const inFleet = identityView(ref.kind, { selector: spec.selector });
    const holds = async (): Promise<boolean> => !(await ctx.live.get(inFleet, ref));
    return [ofState(read(ref)), { about: `The selection of ${cause}`, holds }];
  };

  return ({ target, owner }, { dropped }) => [
    ofPolicy,
    ...(owner && dropped.length > 0 ? [ofState(owner)] : []),
    ...dropped.flatMap(({ cause }) => {
      const source = followed.get(cause);
      // Another source, which has just paused, would take the target over.
      const isOwn = source !== undefined && target.choosers.has(source);
      const deciding = [source, ...(isOwn ? [] : target.choosers)].filter(
        (each) => each !== undefined,
      );
      return [
        ...deciding.map(ofState),
        ...(causes.has(cause) ? [ofNamespaces] : []),
        ...(source || cause === MANUAL ? [] : ofFormer(cause)),
      ];
    }),
  ];
}

/** Whether these are the namespaces that a policy's selector, if it has one, chooses on the server. */
export async function areChosen(
  ctx: Reads,
  { spec }: Policy,
  namespaces: readonly string[] | undefined,
): Promise<boolean> {
  if (!spec.namespaceSelector) return true;
  return jsonEqual(namespaces?.toSorted(), (await chosenNamespacesLive(ctx, spec))?.toSorted());
}

/** Also asked before a pause, since a hold for a policy that has gone would have nobody to end it. */
async function isCurrent(ctx: Reads, policy: Policy): Promise<boolean> {
  const live = await liveIfUnedited(ctx, policy);
  return live !== undefined && !hasAnnotation(live, DELETE_FOR_MOVE_ANNOTATION);
}

/** Whether a source is on the server as it was in the cache. */
export async function isStill(ctx: Reads, source: Source): Promise<boolean> {
  const { state, isStopped, clusterName, why } = await readSourceLive(ctx, source);
  if (state === 'Unreadable' && source.state !== state) throw new Unavailable('Unreadable', why);
  return (
    state === source.state && isStopped === source.isStopped && clusterName === source.clusterName
  );
}
