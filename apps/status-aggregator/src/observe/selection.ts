// Which objects a source means. A tenant's confinement is enforced here, and nowhere else.
import {
  chosenNamespaces,
  TerminalError,
  type Identity,
  type Reader,
  type View,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { SourceSpec } from '../api/source.ts';

/** With more namespaces than this, one live read of the cluster costs less than one of each. */
const MAX_READS = 10;

const ONLY_CLUSTER_KIND = 'only a ClusterStatusAggregate can read it';

/** The objects that a source selects, before its filter. `own` is a StatusAggregate's namespace. */
export async function select<S extends Identity>(
  reader: Reader,
  own: string | undefined,
  source: Pick<SourceSpec, 'names' | 'selector' | 'namespaces' | 'namespaceSelector'>,
  view: View<S>,
): Promise<S[]> {
  const namespaces = own === undefined ? await chosenNamespaces(reader, source) : [own];
  if (namespaces && !(await reader.resource(view.kind)).namespaced) {
    const remedy = own ? ONLY_CLUSTER_KIND : 'it has no namespaces';
    throw new TerminalError('OutOfScope', `${kindText(view.kind)} is cluster-scoped, so ${remedy}`);
  }
  const isWidened = reader === reader.live && namespaces && namespaces.length > MAX_READS;
  const namespace = isWidened ? undefined : namespaces;
  const { names, selector } = source;
  const found = await reader.list(view, { namespace, names, selector });
  const chosen = namespaces && new Set<string | undefined>(namespaces);
  return found.filter(({ metadata }) => chosen?.has(metadata.namespace) ?? true);
}

/** Throws if a release leads a StatusAggregate out of its own namespace. */
export function confine(own: string | undefined, namespace: string | undefined): void {
  if (own === undefined || own === namespace) return;
  const where = namespace === undefined ? 'cluster-scoped' : 'in another namespace';
  throw new TerminalError('OutOfScope', `is ${where}, so ${ONLY_CLUSTER_KIND}`);
}
