// How a list is asked for, and how its answer is read.
import { listAt, textAt, trusted, valueAt } from '../api/json.ts';
import { compileSelector } from '../api/selector.ts';
import { resourcePath, type Resource } from './discovery.ts';
import { TransportError } from './errors.ts';
import type * as types from './options.ts';
import type { Request } from './transport.ts';

/** The `Accept` header that asks for metadata alone. */
export function metadataType(as: string): string {
  return `application/json;as=${as};g=meta.k8s.io;v=v1,application/json`;
}

/** The part of a query that selects objects. */
export function selectionQuery({ selector, fieldSelector }: types.SelectOptions): Request['query'] {
  return {
    labelSelector: typeof selector === 'string' ? selector : compileSelector(selector).text,
    fieldSelector,
  };
}

/** The field selector for objects of one name. */
export function nameSelector(name: string): string {
  return `metadata.name=${name.replaceAll(/[\\,=]/g, '\\$&')}`;
}

/** The request for a list's first page, or for the one that the token `next` names. */
export function pageRequest(
  resource: Resource,
  options: types.ListOptions,
  next: string | undefined,
): Request {
  return {
    ...options,
    method: 'GET',
    path: resourcePath(resource, { namespace: options.namespace }),
    query: { ...selectionQuery(options), limit: options.pageSize ?? 500, continue: next },
    accept: options.metadataOnly ? metadataType('PartialObjectMetadataList') : undefined,
  };
}

/** Throws unless `body` is a list. */
export function parsePage<T>(body: unknown, { apiVersion, kind }: Resource): types.List<T> {
  if (valueAt(body, ['items']) === undefined) {
    throw new TransportError(`A request for every ${kind} was not answered with a list`);
  }
  // The items of a built-in kind's list do not say what they are.
  const items = listAt(body, ['items']).map((item) => ({ apiVersion, kind, ...trusted<T>(item) }));
  return { items, resourceVersion: textAt(body, ['metadata', 'resourceVersion']) ?? '' };
}
