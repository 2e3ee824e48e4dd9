import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { listParts, splitList } from './list-stream.ts';

const reading = { signal: undefined, silenceMs: 60_000, onSilence: () => {} };

async function all(parts: AsyncIterable<any>) {
  const found = [];
  for await (const part of parts) found.push(part);
  return found;
}

function chunked(text: string | Buffer, length: number) {
  const count = Math.ceil(text.length / length);
  return Readable.from(
    Array.from({ length: count }, (_, at) => text.slice(at * length, (at + 1) * length)),
  );
}

const many = (make: (name: string) => object) =>
  Array.from({ length: 1000 }, (_, index) => make(`${index}`.padEnd(200, '€')));

afterEach(() => void vi.useRealTimers());

test('the parts add up to the list, wherever it is cut and whatever its items imitate', async () => {
  const decoy = fc.constantFrom(
    [{ metadata: {} }, { metadata: {} }, { metadata: {} }],
    { items: [{ metadata: {} }, { metadata: {} }] },
    '},{"metadata":{}}],"items":[',
    ']}',
    null,
  );
  const items = fc.array(fc.record({ metadata: decoy, spec: decoy }, { noNullPrototype: true }));
  const fields = fc.shuffledSubarray(['metadata', 'items', 'x"items', 'other'], { minLength: 4 });
  const length = fc.integer({ min: 1, max: 200 });
  await fc.assert(
    fc.asyncProperty(items, decoy, fields, length, length, async (own, other, order, a, b) => {
      const list = Object.fromEntries(order.map((name) => [name, name === 'items' ? own : other]));
      const parts = await all(splitList(chunked(JSON.stringify(list), a), b));
      expect({ ...parts.at(-1), items: parts.flatMap((part) => part.items) }).toEqual(list);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.for([
  ['a built-in kind', (name: string) => ({ metadata: { name }, spec: {} })],
  [
    'a custom kind',
    (name: string) => ({
      apiVersion: 'example.com/v1',
      kind: 'Backup',
      metadata: { managedFields: [1, 2].map(() => ({ apiVersion: 'example.com/v1' })), name },
    }),
  ],
] as const)('a long list of %s is never in memory whole', async ([, make]) => {
  const items = many(make);
  const body = chunked(JSON.stringify({ items, metadata: { continue: 'next' } }), 16_384);
  const parts = await all(listParts(body as never, reading));
  expect(parts.flatMap((part) => part.items)).toEqual(items);
  expect(Math.max(...parts.map((part) => part.items.length))).toBeLessThan(items.length / 4);
  expect(parts.at(-1).metadata).toEqual({ continue: 'next' });
});

test('a list survives being cut at any bytes, even inside a character', async () => {
  const unit = fc.constantFrom('a', 'é', '€', '😀', '\u2028', '\ufeff', '"', '\\');
  const names = fc.string({ unit, minLength: 1 });
  const holds = fc.asyncProperty(names, fc.integer({ min: 7, max: 999 }), async (name, length) => {
    const items = Array.from({ length: 2500 }, () => ({ metadata: { name } }));
    const body = chunked(Buffer.from(JSON.stringify({ items })), length);
    const parts = await all(listParts(body as never, reading));
    expect(parts.length).toBeGreaterThan(1);
    expect(JSON.stringify(parts.flatMap((part) => part.items))).toBe(JSON.stringify(items));
  });
  await fc.assert(holds, { seed: 1, numRuns: 30 });
});

test('a list that ends early is an error, which quotes none of it', async () => {
  const text = JSON.stringify({ items: many((name) => ({ metadata: { name } })) });
  const parts = listParts(chunked(text.slice(0, -2), 16_384) as never, reading);
  await expect(all(parts)).rejects.toThrow(/^The list broke: the answer is not a JSON object$/);
});

test('a list that stalls is given up, and so are its connections', async () => {
  vi.useFakeTimers();
  const onSilence = vi.fn();
  const failure = all(listParts(new PassThrough() as never, { ...reading, onSilence })).catch(
    String,
  );
  await vi.advanceTimersByTimeAsync(reading.silenceMs);
  expect(await failure).toContain('The list broke: nothing arrived for 1m');
  expect(onSilence).toHaveBeenCalledOnce();
});
