export { knownKinds } from './families/index.ts';
export { fault, unknown, type Aspect, type Fault } from './fault.ts';
export { judge, judgeBy, type JudgeOptions, type OwnRules } from './judge.ts';
export { verdictOf, type State, type Verdict } from './verdict.ts';
