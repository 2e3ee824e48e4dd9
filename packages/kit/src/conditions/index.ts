export type { Condition, ConditionStatus, Dialect, Severity } from '../api/condition.ts';
export * from './list.ts';
export * from './merge.ts';
export * from './summarize.ts';
export * from './aggregate.ts';
export type { Inertia } from './aggregate-inertia.ts';
export {
  ASPECTS,
  FINDING_STATES,
  type Aspect,
  type Finding,
  type AspectProblem,
} from './aggregate-problem.ts';
