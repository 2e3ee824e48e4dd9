export { listUnlessAbsent } from './absence.ts';
export type * from './context.ts';
export * from './definition.ts';
export { TerminalError } from './errors.ts';
export { Recent } from './recent.ts';
export * from './rights.ts';
export * from './namespaces.ts';
export { liveIfUnedited } from './unedited.ts';
