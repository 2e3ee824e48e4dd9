export type { Condition, ConditionStatus, ConditionStyle, Dialect, Severity } from './condition.ts';
export * from './define-kind.ts';
export {
  entry,
  isList,
  isRecord,
  jsonEqual,
  listAt,
  setValueAt,
  textAt,
  thaw,
  valueAt,
  type Frozen,
  type JsonObject,
} from './json.ts';
export type {
  DeclaredKind,
  Definition,
  ExternalKindOptions,
  Kind,
  ManifestFields,
  ObjectOf,
  Scope,
  WrittenAs,
} from './kind.ts';
export {
  externalKind,
  guessPlural,
  kindKey,
  kindOf,
  kindText,
  manifest,
  reference,
} from './kind.ts';
export * from './object.ts';
export { parse } from './parse.ts';
export * from './schemas.ts';
export {
  compileSelector,
  InvalidSelector,
  type CompiledSelector,
  type LabelRequirement,
  type Labels,
  type LabelSelector,
} from './selector.ts';
export { UnsupportedSchema } from './structural-schema.ts';
export { compareText, listed, messageOf, quoted, truncate } from './text.ts';
export { formatDuration, microTimestamp, parseDuration, timestamp } from './time.ts';
export * from './collections.ts';
export { pastingMistake } from './yaml-text.ts';
export { inField, InvalidField, type Problem } from './problem.ts';
