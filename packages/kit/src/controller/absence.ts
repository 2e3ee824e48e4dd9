// A kind that is not served may still have objects: its CRD can exist with every version off.
import { kindText, type Kind } from '../api/kind.ts';
import { CustomResourceDefinition } from '../api/kinds/built-in.ts';
import type { Identity } from '../api/object.ts';
import { isNotInstalled, Unavailable } from '../cache/unavailable.ts';
import { identityView } from '../cache/view.ts';
import type { Awaitable, LiveReads, Reader } from './reader.ts';

const CrdNames = identityView(CustomResourceDefinition);

/** Those with a dot. Other groups under k8s.io, such as the Gateway API's, come from CRDs. */
const BUILT_IN_GROUPS = new Set(
  `admissionregistration apiextensions apiregistration authentication authorization certificates
  coordination discovery events flowcontrol.apiserver internal.apiserver networking node
  rbac.authorization resource scheduling storage storagemigration`
    .split(/\s+/)
    .map((name) => `${name}.k8s.io`),
);

/** Whether a kind is Kubernetes' own, and so has no CRD. */
export function isBuiltIn({ group }: Kind): boolean {
  return !group.includes('.') || BUILT_IN_GROUPS.has(group);
}

/** A CRD's kind and plural in lower case. They never change, and its metadata lacks the kind. */
const spellings = new WeakMap<Identity, readonly string[]>();

/**
 * Runs a list. It gives `undefined` if the kind does not exist, and so has no objects, and throws
 * `Unavailable` if the list failed in any other way. The CRDs come from `reader`, and the operator
 * needs the right to get, list and watch them.
 */
export async function listUnlessAbsent<T>(
  reader: Pick<Reader, 'list' | 'live'>,
  kind: Kind,
  list: () => Awaitable<T[]>,
): Promise<T[] | undefined> {
  try {
    return await list();
  } catch (error) {
    if (!isNotInstalled(error)) throw error;
    // No CRD was removed, so this is a misspelling or an API that is switched off.
    if (isBuiltIn(kind)) throw error;
  }
  for (const crd of await reader.list(CrdNames)) {
    const { name } = crd.metadata;
    if (name.slice(name.indexOf('.') + 1) !== kind.group) continue;
    if (!(await spellingsOf(reader.live, crd)).includes(kind.kind.toLowerCase())) continue;
    const message = `${kindText(kind)} is not served, but the CRD ${name} exists. Check the kind's spelling, and that the CRD serves a version`;
    throw new Unavailable('VersionNotServed', message);
  }
  return undefined;
}

async function spellingsOf(live: LiveReads, crd: Identity): Promise<readonly string[]> {
  const known = spellings.get(crd);
  if (known) return known;
  const names = (await live.get(CustomResourceDefinition, crd.metadata.name))?.spec.names;
  const found = names ? [names.kind.toLowerCase(), names.plural] : [];
  spellings.set(crd, found);
  return found;
}
