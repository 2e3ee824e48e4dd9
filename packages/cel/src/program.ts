import { isCelError, plan, type CelValue } from '@bufbuild/cel';
import { withBudget } from './budget.ts';
import { check } from './check.ts';
import { environment } from './environment.ts';
import { CelError } from './error.ts';
import { jsonReader } from './json.ts';
import { meter } from './metering.ts';
import { children, dottedName, parseSource, type Expr } from './syntax.ts';

/** A checked and metered expression, whatever its result's type. */
export type Program = (bindings: Readonly<Record<string, unknown>>) => CelValue;

/** Parses, checks, meters and plans source. */
export function buildProgram(source: string, variables: readonly string[]): Program {
  const root = parseSource(source);
  check(root, variables);
  const paths = new Map(fieldPaths(root));
  meter(root);
  const evaluate = plan(environment, root);

  return (bindings) => {
    const unbound = variables.find((name) => bindings[name] === undefined);
    if (unbound) throw new CelError('EvaluationFailed', `variable "${unbound}" has no value`);
    const result = withBudget(() => {
      const read = jsonReader();
      const values: Record<string, CelValue> = {};
      for (const name of variables) values[name] = read(bindings[name], name);
      return evaluate(values);
    });
    if (isCelError(result)) throw explain(result.message, paths.get(result.exprId ?? 0n));
    return result;
  };
}

/** The dotted name of each node that has one, by the id that the evaluator's errors carry. */
function fieldPaths(expr: Expr): [bigint, string][] {
  const below = children(expr).flatMap(fieldPaths);
  const path = dottedName(expr);
  return path === undefined ? below : [[expr.id, path], ...below];
}

function explain(message: string, path: string | undefined): CelError {
  const field = /^field not found: (.*)/s.exec(message)?.[1];
  if (field !== undefined) {
    return new CelError(
      'MissingField',
      `no such field: ${path?.endsWith(`.${field}`) ? path : field}`,
    );
  }
  return new CelError('EvaluationFailed', message);
}
