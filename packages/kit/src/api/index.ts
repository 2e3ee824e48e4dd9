export type { Condition, ConditionStatus, ConditionStyle, Dialect, Severity } from './condition.ts';
export * from './define-kind.ts';
export {
  entry,
  listAt,
  setValueAt,
  textAt,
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
export { externalKind, kindOf, manifest, reference } from './kind.ts';
export type * from './object.ts';
export {
  controllerOf,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  nameOf,
  ownerReference,
} from './object.ts';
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
export { listed, messageOf, quoted, truncate } from './text.ts';
export { parseDuration, timestamp } from './time.ts';
export { mapEach, settleEach, type Settled } from './collections.ts';
export { inField, InvalidField, type Problem } from './problem.ts';
