import { boundedCache } from './cache.ts';
import { CelError } from './error.ts';
import { buildProgram, type Program } from './program.ts';
import { resultReaders, type Results } from './results.ts';
import { checkLength } from './syntax.ts';

/** What an expression may read, and what it must give. */
export interface CompileOptions<V extends string, R extends keyof Results> {
  /** The names that it may use. Any other is refused by `compile`. */
  readonly variables: readonly V[];
  /** The type of its result. Any other is an error, never a conversion. */
  readonly returns: R;
}

/** Evaluates over JSON values, which it never changes. Throws `CelError` if there is no answer. */
export type Expression<V extends string, T> = (bindings: Readonly<Record<V, unknown>>) => T;

// Refusals are kept too, since a bad spec is read again at each reconcile. A program takes up to
// 140 bytes for each character of source.
const programs = boundedCache<Program | CelError>(100_000);

/**
 * Compiles CEL source, or throws `CelError`. Recent sources are remembered, so it is cheap to call
 * on each reconcile.
 */
export function compile<const V extends string, R extends keyof Results>(
  source: string,
  { variables, returns }: CompileOptions<V, R>,
): Expression<V, Results[R]> {
  checkLength(source);
  const program = programs(`${variables.join()}:${source}`, () => {
    try {
      return buildProgram(source, variables);
    } catch (error) {
      if (error instanceof CelError) return error;
      throw error;
    }
  });
  if (program instanceof CelError) throw new CelError(program.code, program.message);
  const readResult = resultReaders[returns];
  return (bindings) => readResult(program(bindings));
}
