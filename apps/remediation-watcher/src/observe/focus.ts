// A check reads only the objects and leases that concern it, so that no other pool's failure wakes it.

/** The index terms to look up, or `undefined` to read everything. */
export type Focus = readonly string[] | undefined;

/** For more nodes than this, one list costs less than a lookup for each. */
const FEW_NODES = 10;

/** The term for what a check has made, and none owns. */
export const ORPHANS = 'orphans';

/** The terms for what belongs to a check, and for what concerns some nodes. */
export function termsFor(check: string | undefined, nodes: readonly string[]): string[] {
  return [...(check ? [`check ${check}`] : []), ...nodes.map((node) => `node ${node}`)];
}

/** The focus on a check and some of its nodes. */
export function focusOn(check: string, nodes: readonly string[]): Focus {
  return nodes.length > FEW_NODES ? undefined : [ORPHANS, ...termsFor(check, nodes)];
}
