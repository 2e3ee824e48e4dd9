// For specs that let a user choose namespaces, by name or by label.
import { Namespace } from '../api/kinds/built-in.ts';
import type { Identity } from '../api/object.ts';
import type { LabelSelector } from '../api/selector.ts';
import { identityView, type Seen, type View } from '../cache/view.ts';
import type { Reads } from './context.ts';

/** A user's choice of namespaces. With both fields, a namespace must satisfy both. */
export interface NamespaceChoice {
  readonly namespaces?: readonly string[] | undefined;
  readonly namespaceSelector?: LabelSelector | undefined;
}

/** Namespaces with nothing but their names, which can still be listed by selector. */
export const NamespaceNames: View<Seen<object, Namespace>> = identityView(Namespace);

/**
 * The namespaces that a choice means, to pass as a query's `namespace`. `undefined` means all. A
 * selector is a tracked read of {@link NamespaceNames}, which belongs in the controller's `reads`.
 */
export function chosenNamespaces(
  ctx: Pick<Reads, 'list'>,
  { namespaces: names, namespaceSelector: selector }: NamespaceChoice,
): readonly string[] | undefined {
  return selector ? ctx.list(NamespaceNames, { names, selector }).map(ownName) : names;
}

/** The same as {@link chosenNamespaces}, from the server itself. */
export async function chosenNamespacesLive(
  { live }: Pick<Reads, 'live'>,
  { namespaces: names, namespaceSelector: selector }: NamespaceChoice,
): Promise<readonly string[] | undefined> {
  return selector ? (await live.list(NamespaceNames, { names, selector })).map(ownName) : names;
}

function ownName({ metadata }: Identity): string {
  return metadata.name;
}
