/** A Map's or WeakMap's value for a key, which is made and stored on first use. */
export function ensure<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  create: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

/** One item's result from {@link settleEach}. */
export type Settled<Item, Value> =
  | { readonly item: Item; readonly ok: true; readonly value: Value }
  | { readonly item: Item; readonly ok: false; readonly error: unknown };

/** Works on items, at most `limit` at once. Each fails alone, and results keep the items' order. */
export async function settleEach<Item, Value>(
  items: readonly Item[],
  work: (item: Item) => Promise<Value>,
  limit = 16,
): Promise<Settled<Item, Value>[]> {
  const results: Settled<Item, Value>[] = [];
  const remaining = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of remaining) {
      try {
        results[index] = { item, ok: true, value: await work(item) };
      } catch (error) {
        results[index] = { item, ok: false, error };
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  return results;
}

/** The same, but gives the values. Once all have settled, it throws the first item's failure. */
export async function mapEach<Item, Value>(
  items: readonly Item[],
  work: (item: Item) => Promise<Value>,
  limit?: number,
): Promise<Value[]> {
  return (await settleEach(items, work, limit)).map((result) => {
    if (!result.ok) throw result.error;
    return result.value;
  });
}

/**
 * The shortest way from a node back to itself, as `[start, ..., start]`, or `undefined` if there
 * is none. `next` is asked about each node at most once, and `idOf` tells nodes apart.
 */
export function cycleThrough<Node>(
  start: Node,
  next: (node: Node) => Iterable<Node>,
  idOf: (node: Node) => string,
): Node[] | undefined {
  const paths = new Map([[idOf(start), { node: start, before: new Array<Node>() }]]);
  for (const { node, before } of paths.values()) {
    const path = [...before, node];
    for (const neighbour of next(node)) {
      const id = idOf(neighbour);
      if (id === idOf(start)) return [...path, start];
      if (!paths.has(id)) paths.set(id, { node: neighbour, before: path });
    }
  }
  return undefined;
}
