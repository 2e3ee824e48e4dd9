// For specs that let a user choose namespaces, by name or by label.
import { Namespace } from '../api/kinds/built-in.ts';
import type { Identity } from '../api/object.ts';
import type { LabelSelector } from '../api/selector.ts';
import { identityView, type Seen, type View } from '../cache/view.ts';
import type { Awaitable, Reader, Reads } from './reader.ts';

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
  reads: Pick<Reads, 'list'>,
  choice: NamespaceChoice,
): readonly string[] | undefined;
export function chosenNamespaces(
  reader: Pick<Reader, 'list'>,
  choice: NamespaceChoice,
): Awaitable<readonly string[] | undefined>;
export function chosenNamespaces(
  reader: Pick<Reader, 'list'>,
  { namespaces: names, namespaceSelector: selector }: NamespaceChoice,
): Awaitable<readonly string[] | undefined> {
  if (!selector) return names;
  const found = reader.list(NamespaceNames, { names, selector });
  return found instanceof Promise ? found.then(namesOf) : namesOf(found);
}

function namesOf(namespaces: readonly Identity[]): string[] {
  return namespaces.map(({ metadata }) => metadata.name);
}
