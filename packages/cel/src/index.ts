export { onOneBudget } from './budget.ts';
export { compile, type CompileOptions, type Expression } from './compile.ts';
export { CelError, type CelErrorCode } from './error.ts';
export { limits } from './limits.ts';
export type { Results } from './results.ts';
