import type { Frozen, JsonObject } from '../api/json.ts';
import type { LabelSelector } from '../api/selector.ts';
import type { RequestOptions } from './transport.ts';

/** Options for finding out how a kind is served. */
export interface ResourceOptions extends RequestOptions {
  /** Asks the server even if the answer is remembered. Default: false. */
  readonly refresh?: boolean;
}

/** Options for reading one object. */
export interface GetOptions extends RequestOptions {
  /** Returns a PartialObjectMetadata in place of the object. Default: false. */
  readonly metadataOnly?: boolean | undefined;
}

/** Which objects to list or watch. */
export interface SelectOptions extends GetOptions {
  /** Default: every namespace. */
  readonly namespace?: string | undefined;
  /** Text is sent as it is, in the form that kubectl takes. */
  readonly selector?: LabelSelector | string | undefined;
  /** As kubectl takes it: `spec.nodeName=worker-1`. */
  readonly fieldSelector?: string | undefined;
}

/** Options for a list. The deadline applies to each page. */
export interface ListOptions extends SelectOptions {
  /** Default: 500. */
  readonly pageSize?: number | undefined;
}

/** Options for a watch. */
export interface WatchOptions extends SelectOptions {
  /** Where to start, from a list. Without it, a server on an old etcd may refuse the watch. */
  readonly resourceVersion?: string;
  /** When the server ends the watch. Silence for as long again, or 5 s, is a dead one. Default: 25 to 35. */
  readonly timeoutSeconds?: number | undefined;
}

/** Options for every write. */
export interface WriteOptions extends RequestOptions {
  /** Such as `status` or `scale`. */
  readonly subresource?: string | undefined;
  /** Has the server check the write and store nothing. Default: false. */
  readonly dryRun?: boolean;
  /** Whether a field that the server does not know is refused, or dropped. Default: `Strict`. */
  readonly fieldValidation?: 'Strict' | 'Warn' | undefined;
}

/** Options for server-side apply. */
export interface ApplyOptions extends WriteOptions {
  /** Takes fields from other managers instead of failing on a conflict. Default: false. */
  readonly force?: boolean;
}

/** Options for a delete. The object's uid, if it has one, is always a precondition. */
export interface DeleteOptions extends Omit<WriteOptions, 'subresource' | 'fieldValidation'> {
  /** Default: `Background`. */
  readonly propagation?: 'Background' | 'Foreground' | 'Orphan' | undefined;
  readonly gracePeriodSeconds?: number;
  /** Fails with a conflict if the object has changed since this version. */
  readonly resourceVersion?: string | undefined;
}

/** One step of a JSON patch. */
export interface JsonPatchOperation {
  readonly op: 'add' | 'remove' | 'replace' | 'move' | 'copy' | 'test';
  readonly path: string;
  readonly from?: string;
  readonly value?: unknown;
}

/** A patch, named by its type. Strategic merge works only on built-in kinds. */
export type Patch =
  | { readonly merge: Frozen<JsonObject> }
  | { readonly strategic: Frozen<JsonObject> }
  | { readonly json: readonly JsonPatchOperation[] };

/** Objects as of one moment, and the version from which to watch them. */
export interface List<T> {
  readonly items: T[];
  readonly resourceVersion: string;
}

/** What a delete did: removed the object, began its deletion, or found it already gone. */
export type Deletion<T> =
  | { readonly outcome: 'deleted' | 'gone' }
  | { readonly outcome: 'terminating'; readonly object: T };

/** What an eviction did: began the pod's deletion, found it gone, or met its disruption budget. */
export type Eviction =
  | { readonly outcome: 'evicted' | 'gone' }
  | { readonly outcome: 'refused'; readonly message: string };
