// Judgement by a source's own CEL: its filter, rules and maxAge.
import { CelError, compile, onOneBudget, type Results } from '@deckhands/cel';
import { fault, judgeBy, unknown } from '@deckhands/health';
import { inField, parseDuration, type Aspect, type Reference } from '@deckhands/kit';
import { builtInVerdict, unjudged, type Fault, type Verdict } from './verdict.ts';

/** What a source may add to the built-in rules, or put in their place. */
export interface Expressions {
  readonly filter?: string | undefined;
  readonly maxAge?: { readonly timestamp: string; readonly after: string } | undefined;
  readonly rules?: readonly RuleSpec[] | undefined;
}

interface RuleSpec {
  readonly condition: Aspect;
  readonly status?: string | undefined;
  readonly when: string;
  readonly reason: string;
  readonly message?: string | undefined;
  readonly for?: string | undefined;
}

/** Judges the objects of one source. */
export type Judge = (object: Reference) => Verdict;

/** Compiles a source's expressions, or throws an `InvalidField` that names the bad one. */
export function compileJudge(source: Expressions, expectsStatus: boolean): Judge {
  const { filter, maxAge, rules } = source;
  const isIncluded = filter === undefined ? undefined : expression('filter', filter, 'boolean');
  const lastSeen = maxAge && expression('maxAge.timestamp', maxAge.timestamp, 'timestamp');
  const healthOf: Judge = rules
    ? compileRules(rules, expectsStatus)
    : (object) => builtInVerdict(object, expectsStatus);

  const verdictOf: Judge = (object) => {
    const included = isIncluded?.(object) ?? true;
    if (included instanceof CelError) return { faults: unjudged(FAILED, included.message) };
    if (!included) return { faults: [], isExcluded: true };
    const health = healthOf(object);
    const time = lastSeen?.(object);
    if (time instanceof CelError) {
      return { ...health, faults: [...health.faults, unknown('Available', FAILED, time.message)] };
    }
    return {
      ...health,
      staleAt: time && maxAge && time.getTime() + parseDuration(maxAge.after),
    };
  };
  return (object) => {
    try {
      return onOneBudget(() => verdictOf(object));
    } catch (error) {
      if (!(error instanceof CelError)) throw error;
      return { faults: unjudged(error.code, error.message), isTooCostly: true };
    }
  };
}

const FAILED = 'ExpressionFailed';

function compileRules(specs: readonly RuleSpec[], expectsStatus: boolean): Judge {
  const rules = specs.map((spec, index) => compileRule(spec, `rules[${index}]`));
  const readsCondition = (type: string): boolean =>
    specs.some(({ when }) => when.includes(`'${type}'`) || when.includes(`"${type}"`));
  const own = { readsCondition, expectsStatus: expectsStatus && specs.length > 0 };
  return (object) => {
    const { faults, suspended } = judgeBy(object, {
      ...own,
      faults: rules.flatMap((rule) => rule(object)),
    });
    // An expression is bound to fail on a status that is not there.
    const isUnreported = faults.some(({ reason }) => reason === 'NoStatus');
    return {
      faults: faults.filter(({ reason }) => !(isUnreported && reason === FAILED)),
      suspended,
    };
  };
}

function compileRule(spec: RuleSpec, field: string): (object: Reference) => Fault[] {
  const { condition, reason } = spec;
  const when = expression(`${field}.when`, spec.when, 'boolean');
  const describe = spec.message
    ? expression(`${field}.message`, spec.message, 'string')
    : undefined;
  const report = spec.status === 'Unknown' ? unknown : fault;
  const inertiaMs = spec.for === undefined ? undefined : parseDuration(spec.for);
  return (object) => {
    const applies = when(object);
    if (applies instanceof CelError) return [unknown(condition, FAILED, applies.message)];
    if (!applies) return [];
    // The problem is known even if its description fails.
    const said = describe?.(object) ?? reason;
    const message = said instanceof CelError ? `${reason} (${said.message})` : said;
    return [{ ...report(condition, reason, message), inertiaMs }];
  };
}

/** An expression that returns its errors, named for `field`. Only `CostExceeded` is thrown. */
function expression<R extends keyof Results>(
  field: string,
  source: string,
  returns: R,
): (object: unknown) => Results[R] | CelError {
  const evaluate = inField(field, () => compile(source, { variables: ['object'], returns }));
  return (object) => {
    try {
      return evaluate({ object });
    } catch (error) {
      if (!(error instanceof CelError)) throw error;
      const named = new CelError(error.code, `${field}: ${error.message}`);
      if (named.code === 'CostExceeded') throw named;
      return named;
    }
  };
}
