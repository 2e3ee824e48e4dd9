// Which objects a source means. A tenant's confinement is enforced here, and nowhere else.
import {
  chosenNamespaces,
  TerminalError,
  type Identity,
  type Key,
  type Reader,
  type View,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { SourceSpec } from '../api/source.ts';

/** With more namespaces than this, one read of the cluster costs less than one of each. */
const MAX_READS = 10;

/** The objects that a source selects, before its filter. */
export async function select<S extends Identity>(
  reader: Reader,
  { namespace: own }: Key,
  source: SourceSpec,
  view: View<S>,
): Promise<S[]> {
  const namespaces = own === undefined ? await chosenNamespaces(reader, source) : [own];
  if (namespaces && !(await reader.resource(view.kind)).namespaced) {
    const remedy = own ? 'only a ClusterStatusAggregate can read it' : 'it has no namespaces';
    throw new TerminalError('OutOfScope', `${kindText(view.kind)} is cluster-scoped, so ${remedy}`);
  }
  const namespace = namespaces && namespaces.length <= MAX_READS ? namespaces : undefined;
  const { names, selector } = source;
  const found = await reader.list(view, { namespace, names, selector });
  const chosen = namespaces && new Set<string | undefined>(namespaces);
  return found.filter(({ metadata }) => chosen?.has(metadata.namespace) ?? true);
}
