// Finds a guard's dependents, in the cache or on the server itself.
import {
  chosenNamespaces,
  chosenNamespacesLive,
  ensure,
  kindOf,
  kindText,
  listUnlessAbsent,
  Unavailable,
} from '@deckhands/kit';
import type { Guard, GuardContext, Problem, Rule } from './api.ts';
import { Matcher, reads, readsContent } from './match.ts';
import { mistakeInRule } from './mistakes.ts';
import { inRule, surveyOf, type Finding, type Survey } from './survey.ts';
import { lensOn, type Lens, type Observed } from './views.ts';

/** The most pairs of a target and a candidate that one pass over a guard may have to judge. */
const MAX_PAIRS = 1_000_000;

/** A rule's objects before its expression is applied. */
interface Candidates extends Finding {
  /** The kind does not exist, so has no objects. */
  readonly isAbsent?: boolean;
}

const newMatcher = (): Matcher => new Matcher();

/** A guard's candidates as of one moment, from which any target's dependents follow. */
export class Census {
  readonly #ctx: GuardContext;
  readonly #differs: boolean;
  readonly #candidates: readonly Candidates[];
  readonly #surveys = new Map<string, Promise<Survey>>();
  /** An expression that ran out of budget is not tried again for the next target. */
  readonly #tooCostly = new Map<Rule, Problem>();

  private constructor(ctx: GuardContext, differs: boolean, candidates: readonly Candidates[]) {
    this.#ctx = ctx;
    this.#differs = differs;
    this.#candidates = candidates;
  }

  /** Reads the cache, for a number of targets. */
  static async cached(ctx: GuardContext, guard: Guard, targets: number): Promise<Census> {
    const differs = differsByTarget(guard);
    const surveys = differs ? targets : 0;
    const all = [];
    let pairs = 0;
    for (const rule of guard.spec.dependents) {
      const found = await candidatesOf(ctx, rule, 'cached');
      const count = found.objects.length;
      const fits = pairs + surveys * count <= MAX_PAIRS;
      if (fits) pairs += surveys * count;
      const message = `${targets} targets times ${count} candidates takes the guard past ${MAX_PAIRS} pairs. Narrow a selection`;
      all.push(fits ? found : failed(rule, { reason: 'TooManyPairs', message }));
    }
    return new Census(ctx, differs, all);
  }

  /** Takes the census again with consistent lists. A rule that had a problem keeps it. */
  async live(): Promise<Census> {
    const again = this.#candidates.map(async (cached) =>
      cached.problem ? cached : candidatesOf(this.#ctx, cached.rule, 'live'),
    );
    return new Census(this.#ctx, this.#differs, await Promise.all(again));
  }

  /** What is wrong whatever the target. An absent kind holds nothing, but may be a misspelling. */
  get problems(): Problem[] {
    return this.#candidates.flatMap(({ rule, problem, isAbsent }) => {
      const message = `${kindText(kindOf(rule))} is not installed, so counts as gone`;
      const found = isAbsent ? { reason: 'NotInstalled', message } : problem;
      return found ? [inRule(rule, found)] : [];
    });
  }

  /** One target's dependents. Targets share a survey where it cannot differ. */
  survey(target: Observed): Promise<Survey> {
    return ensure(this.#surveys, this.#differs ? target.metadata.uid : '', async () => {
      await this.#ctx.giveWay();
      const findings = [];
      for (const each of this.#candidates) findings.push(await this.#judge(each, target));
      return surveyOf(findings);
    });
  }

  async #judge(candidates: Candidates, target: Observed): Promise<Finding> {
    const { rule } = candidates;
    const problem = candidates.problem ?? this.#tooCostly.get(rule);
    if (problem) return failed(rule, problem);
    const others = candidates.objects.filter((each) => each.metadata.uid !== target.metadata.uid);
    const matcher = this.#ctx.memory(newMatcher);
    const answer = await matcher.filter(rule, others, target, () => this.#ctx.giveWay());
    if (!('reason' in answer)) return { rule, objects: answer };
    if (answer.reason === 'CostExceeded') this.#tooCostly.set(rule, answer);
    return failed(rule, answer);
  }
}

/** An object is never its own dependent, so a rule for the target's kind differs by target too. */
function differsByTarget({ spec }: Guard): boolean {
  return spec.dependents.some((rule) => reads(rule, 'target') || rule.kind === spec.target.kind);
}

function failed(rule: Rule, { reason, message }: Problem): Finding {
  return { rule, objects: [], problem: { reason, message } };
}

async function candidatesOf(
  ctx: GuardContext,
  rule: Rule,
  from: 'cached' | 'live',
): Promise<Candidates> {
  const mistake = mistakeInRule(rule);
  if (mistake) return failed(rule, mistake);
  const lens = lensOn(rule, readsContent(rule, 'object'));
  const found = await ctx.attempt(() =>
    from === 'live'
      ? listUnlessAbsent({ live: ctx.live }, kindOf(rule), () => listLive(ctx, rule, lens))
      : listUnlessAbsent(ctx, kindOf(rule), () => listCached(ctx, rule, lens)),
  );
  if (found instanceof Unavailable) return failed(rule, found);
  return { rule, objects: found ?? [], isAbsent: !found };
}

function listCached(ctx: GuardContext, rule: Rule, { view }: Lens): Observed[] {
  const { names, selector } = rule;
  return ctx.list(view, { namespace: chosenNamespaces(ctx, rule), names, selector });
}

async function listLive(ctx: GuardContext, rule: Rule, lens: Lens): Promise<Observed[]> {
  const { names, selector } = rule;
  const chosen = await chosenNamespacesLive(ctx, rule);
  // One list is one moment, and one request however many namespaces there are.
  const namespace = ctx.namespaces || chosen?.length === 1 ? chosen : undefined;
  const { metadataOnly, project } = lens;
  const listed = await ctx.live.list(kindOf(rule), { namespace, names, selector, metadataOnly });
  const places = chosen && new Set<string | undefined>(chosen);
  return listed
    .filter(({ metadata }) => places?.has(metadata.namespace) ?? true)
    .map((object) => {
      const seen = project(object);
      // A delete is conditional on the version that was judged.
      const { resourceVersion } = object.metadata;
      return { ...seen, metadata: { ...seen.metadata, resourceVersion } };
    });
}
