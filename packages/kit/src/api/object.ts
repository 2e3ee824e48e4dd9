import { entry, type Frozen } from './json.ts';

/** A link from an object to one that owns it. */
export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid: string;
  controller?: boolean;
  blockOwnerDeletion?: boolean;
}

/** The metadata of an object that the server has stored. */
export interface ObjectMeta {
  name: string;
  uid: string;
  resourceVersion: string;
  namespace?: string;
  generateName?: string;
  generation?: number;
  creationTimestamp: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: OwnerReference[];
  managedFields?: unknown[];
}

/** What every stored object has. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
}

/** The metadata of an object in a namespace. */
export interface NamespacedMeta extends ObjectMeta {
  namespace: string;
}

/** What every stored object of a namespaced kind has. */
export interface NamespacedObject extends KubeObject {
  metadata: NamespacedMeta;
}

/** An object of a kind that is known only at run time. */
export interface AnyObject extends KubeObject {
  [field: string]: unknown;
}

/** Where an object is. A cluster-scoped one has no namespace. */
export interface Key {
  readonly name: string;
  readonly namespace?: string | undefined;
}

/** Enough of an object to address it. */
export interface Reference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Key & { readonly uid?: string | undefined };
}

/** Enough of an object to tell it from a later one with the same name. */
export interface Identity extends Reference {
  readonly metadata: Key & { readonly uid: string; readonly deletionTimestamp?: string };
}

/** The identity of a `T`, which has a namespace if every `T` does. */
export type IdentityOf<T> = Identity &
  (T extends NamespacedObject ? { readonly metadata: { readonly namespace: string } } : unknown);

/** An object to create or apply. */
export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Frozen<Partial<ObjectMeta>>;
}

declare const whole: unique symbol;

/** Marks a view, reference or manifest with its object's full type. It exists only in types. */
export interface Of<T> {
  readonly [whole]?: T;
}

/** The full type of the object that `R` stands for. */
export type WholeOf<R> = typeof whole extends keyof R
  ? Extract<R[typeof whole & keyof R], KubeObject>
  : R extends KubeObject
    ? R
    : AnyObject;

/** `namespace/name`, or the name alone. */
export function keyText({ namespace, name }: Key): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** The key that {@link keyText} wrote. */
export function parseKey(text: string): Key {
  const slash = text.indexOf('/');
  if (slash < 0) return { name: text };
  return { namespace: text.slice(0, slash), name: text.slice(slash + 1) };
}

/** An object as messages name it: `Deployment web/api`. */
export function nameOf({ kind, metadata }: Reference | Manifest): string {
  const generated = 'generateName' in metadata ? `${metadata.generateName}*` : '';
  return `${kind} ${keyText({ namespace: metadata.namespace, name: metadata.name ?? generated })}`;
}

/** Whether an object's deletion has begun. */
export function isTerminating(object: Identity): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** Whether an object has an annotation, with any value. */
export function hasAnnotation(object: Frozen<KubeObject>, key: string): boolean {
  return entry(object.metadata.annotations, key) !== undefined;
}

/** Whether an object carries a finalizer. */
export function hasFinalizer(object: Frozen<KubeObject>, finalizer: string): boolean {
  return object.metadata.finalizers?.includes(finalizer) ?? false;
}

/** The owner that controls an object, if any does. */
export function controllerOf(object: Frozen<KubeObject>): Frozen<OwnerReference> | undefined {
  return object.metadata.ownerReferences?.find((owner) => owner.controller === true);
}

/** A plain owner reference to an object. */
export function ownerReference({ apiVersion, kind, metadata }: Identity): OwnerReference {
  return { apiVersion, kind, name: metadata.name, uid: metadata.uid };
}
