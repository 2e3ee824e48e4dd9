export { knownKinds } from './families/index.ts';
export { fault, unknown, type Aspect, type Fault } from './fault.ts';
export { judge, judgeBy, type JudgeOptions, type OwnRules } from './judge.ts';
export type { State, Verdict } from './verdict.ts';
