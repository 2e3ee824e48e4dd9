export { listUnlessAbsent } from './absence.ts';
export { outcomeOf, Unconfirmed, type WriteOutcome } from './confirm.ts';
export type * from './context.ts';
export * from './definition.ts';
export { TerminalError } from './errors.ts';
export * from './namespaces.ts';
export type { Premise, Question, Truth } from './questions.ts';
export type * from './reader.ts';
export * from './rights.ts';
