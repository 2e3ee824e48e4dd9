// What a write takes for granted about other objects.
import { isTerminating, listed, Unavailable, type Context, type Premise } from '@deckhands/kit';
import { ensure, jsonEqual } from '@deckhands/kit/internal';
import type { Problem } from '../api/reasons.ts';
import { isOwnCause } from '../api/record.ts';
import { sourceId } from '../api/source.ts';
import type { Decision, TargetDecision } from '../decide/index.ts';
import { reachOf } from '../observe/choose.ts';
import { followedBy, readSources, type ObservedSource, type Scope } from '../observe/sources.ts';

type Ctx = Context<string>;

/** Beyond this many sources behind one write, a list answers sooner than a request for each. */
const MAX_READS_BY_NAME = 16;

/** Returns the function that gives the premises of a write to a target. Writes share them. */
export function targetPremises(ctx: Ctx, decision: Decision): (of: TargetDecision) => Premise[] {
  const { observed, causes } = decision;
  const followed = new Map(observed.sources.map((source) => [source.id, source]));
  const scope = sameScope(ctx, observed);
  const shared = new Map<string, Premise>();
  const asked = [ctx.unedited, ...sameTime(ctx, decision)];

  return ({ chosenFor, ended, owner }) => {
    // Even a pause needs this, since a hold for a policy that has gone would have nobody to end it.
    if (ended.length === 0) return asked;
    const behind = ended.map(({ cause }) => followed.get(cause) ?? observed.holdSources.get(cause));
    const hasResumed = behind.every((source) => source && chosenFor.has(source));
    // Otherwise another source, which has just paused, would take the target over.
    const all = new Set([owner, ...behind, ...(hasResumed ? [] : chosenFor)]);
    const sources = [...all].filter((source) => source !== undefined);
    const key = sources.map(({ id }) => id).join();
    const isOutOfScope = ended.some(
      ({ cause }) => causes.has(cause) || (!isOwnCause(cause) && !followed.has(cause)),
    );
    const ofSources = ensure(shared, key, () => sameSources(ctx, observed, sources));
    return [...asked, ofSources, ...(isOutOfScope ? [scope] : [])];
  };
}

/** That the run has not outlasted its timetable, as one that is throttled or frozen can. */
export function sameTime(ctx: Ctx, { timetable: { changesAt } }: Decision): Premise[] {
  if (changesAt === Infinity) return [];
  // The test, unlike the question, is made again before each write.
  return [
    ctx
      .question(() => changesAt)
      .premise('no timed pause has begun or ended', (time) => Date.now() < time),
  ];
}

/** That each of these sources is as paused, running or missing as it was read to be. */
export function sameSources(
  ctx: Ctx,
  { policy }: Scope,
  sources: readonly ObservedSource[],
): Premise {
  const description = `nothing has changed about ${listed(sources.map(({ id }) => id))}`;
  const listedIn = sources.length > MAX_READS_BY_NAME ? reachOf(policy) : undefined;
  const stateOf = (of?: ObservedSource): unknown => [of?.state, of?.isStopped, of?.clusterName];
  return ctx.premise(description, async (live) => {
    const now = await readSources(live, sources, listedIn);
    return sources.every((source) => {
      const found = now.get(source.id);
      const hasFailed = found?.state === 'Unreadable' && source.state !== found.state;
      if (hasFailed) throw new Unavailable('Unreadable', found.why);
      return jsonEqual(stateOf(found), stateOf(source));
    });
  });
}

/** That the policy's selectors, if it has any, choose the namespaces and sources that they chose. */
export function sameScope(ctx: Ctx, { policy, namespaces, sources }: Scope): Premise {
  return ctx.premise('the same namespaces and sources are chosen', async (live) => {
    // Then no hold ends for lying outside them.
    if (isTerminating(policy) || namespaces instanceof Unavailable) return true;
    const now = await followedBy(live, policy);
    if (now.namespaces instanceof Unavailable) throw now.namespaces;
    return jsonEqual(
      [now.namespaces?.toSorted(), now.refs.map(sourceId).toSorted()],
      [namespaces?.toSorted(), sources.map(sourceId).toSorted()],
    );
  });
}

/** Asks ahead of a change to the draft, so that the rest is saved even if that must wait. */
export async function whyNot(ctx: Ctx, given: readonly Premise[]): Promise<Problem | undefined> {
  const answers = await ctx.attempt(() => Promise.all(given.map((each) => each.holds())));
  if (answers instanceof Unavailable) return { reason: 'NotConfirmed', message: answers.message };
  const refuted = given[answers.indexOf(false)]?.description;
  return refuted
    ? { reason: 'Confirming', message: `Could not confirm that ${refuted}` }
    : undefined;
}
