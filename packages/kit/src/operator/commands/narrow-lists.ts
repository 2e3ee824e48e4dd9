// An operator shares one watch among many readers. A command has one reader, so the server can select.
import { trusted } from '../../api/json.ts';
import type { Identity } from '../../api/object.ts';
import { namespacesIn, type Query } from '../../cache/query.ts';
import { viewOf, type View } from '../../cache/view.ts';
import type { Reads } from '../../controller/reader.ts';

/** With more names than this, one watch of the kind costs less than one of each. */
const MAX_NAMED_WATCHES = 10;

/** Reads in which each list is watched by its own namespaces, names and selector. */
export function withNarrowLists(reads: Reads): Reads {
  return {
    ...reads,
    list: (readable, query = {}) => trusted(list(reads, viewOf(readable), query)),
  };
}

function list(reads: Reads, view: View, query: Query): Identity[] {
  const { namespaced } = reads.resource(view.kind);
  const names = query.names && [...new Set(query.names)].toSorted();
  const areFew = names && names.length <= MAX_NAMED_WATCHES && view.within.name === undefined;
  const failures: unknown[] = [];
  const found = namespacesIn(query, view, namespaced, undefined).flatMap((namespace) =>
    (areFew ? names : [undefined]).flatMap((name) => {
      const within = { namespace, name, selector: query.selector, ...view.within };
      try {
        return reads.list(
          { ...view, within },
          { ...query, namespace, names: name ? [name] : names },
        );
      } catch (error) {
        // The other watches must start now, and not one after another.
        failures.push(error);
        return [];
      }
    }),
  );
  if (failures.length > 0) throw failures[0];
  return found;
}
