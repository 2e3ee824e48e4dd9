import { kindText } from '../api/kind.ts';
import type { LabelSelector } from '../api/selector.ts';
import { Unavailable } from './unavailable.ts';
import type { View } from './view.ts';

/** As a query's namespace: wherever the operator works. It suits cluster-scoped kinds too. */
export const WATCHED: unique symbol = Symbol('the watched namespaces');

/** Which objects a list covers. */
export interface Query {
  /** One namespace or several. Default: the whole cluster, or the view's own namespace. */
  readonly namespace?: string | readonly string[] | typeof WATCHED | undefined;
  readonly selector?: LabelSelector | undefined;
  /** Only objects with one of these names. Default: any. */
  readonly names?: readonly string[] | undefined;
}

/** The namespaces in which to look, where `undefined` is the whole cluster. */
export function namespacesIn(
  { namespace }: Query,
  view: View,
  isNamespaced: boolean,
  watched: readonly string[] | undefined,
): readonly (string | undefined)[] {
  const own = view.within.namespace;
  if (namespace === undefined) return [own];
  if (namespace === WATCHED) return (isNamespaced && own === undefined && watched) || [own];
  // Ignoring it would show cluster-wide objects to a caller who is confined to a namespace.
  if (!isNamespaced) throw outOfScope(view, 'it is cluster-scoped, so is in no namespace');
  return typeof namespace === 'string' ? [namespace] : [...new Set(namespace)];
}

/** A read that reaches where its view does not. */
export function outOfScope({ kind }: View, why: string): Unavailable {
  return new Unavailable('OutOfScope', `Cannot read ${kindText(kind)}: ${why}`);
}
