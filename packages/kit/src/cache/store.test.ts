import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Store } from './store.ts';
import { Table } from './table.ts';
import { keepWhole } from './view.ts';

const at = (version, uid = 'first') => ({
  apiVersion: 'v1',
  kind: 'Thing',
  metadata: { name: 'a', uid, resourceVersion: String(version) },
});

const counted = (_, before) => ({ inARow: (before?.inARow ?? 0) + 1 });

function listed(version, ...objects) {
  const table = new Table(keepWhole);
  const store = new Store('Thing', [table]);
  store.beginList();
  for (const object of objects) store.observe(object);
  store.endList(String(version));
  return { store, shown: () => table.get('a')?.metadata.resourceVersion };
}

test('an older event does not replace a write, and versions compare as numbers', () => {
  const { store, shown } = listed(8, at(8));
  store.recordWrite(at(10), true);
  store.observe(at(9));
  expect(shown()).toBe('10');
  store.observe(at(11));
  expect(shown()).toBe('11');
});

test('a late reply does not bring back what the watch has seen go', () => {
  const { store, shown } = listed(1, at(1));
  store.observeDeletion(at(3));
  store.advance('3');
  store.recordWrite(at(2), true);
  expect(shown()).toBeUndefined();
});

test('a deleted object stays gone until the watch agrees, and its successor is let in', () => {
  const { store, shown } = listed(1, at(1));
  store.recordDeletion(at(1));
  store.observe(at(2));
  expect(shown()).toBeUndefined();
  store.observeDeletion(at(3));
  store.observe(at(4, 'second'));
  expect(shown()).toBe('4');
});

test('a list that began before a write neither replaces nor removes it', () => {
  for (const page of [[at(2)], []]) {
    const { store, shown } = listed(1, at(1));
    store.beginList();
    store.recordWrite(at(5), true);
    for (const object of page) store.observe(object);
    store.endList('4');
    expect(shown()).toBe('5');
  }
});

test('a list that began after a write is believed, even from a restored etcd', () => {
  const { store, shown } = listed(100, at(100));
  store.recordWrite(at(101), true);
  store.beginList();
  store.observe(at(7));
  store.endList('7');
  expect(shown()).toBe('7');
});

test('a write during a list is shown, even if its version is below one that was undone', () => {
  const { store, shown } = listed(100, at(100));
  store.beginList();
  store.recordWrite(at(8), true);
  store.observe(at(7));
  store.endList('7');
  expect(shown()).toBe('8');
});

test("a write that leaves the watch's selector removes the object at once", () => {
  const { store, shown } = listed(1, at(1));
  store.recordWrite(at(3), false);
  store.observe(at(2));
  expect(shown()).toBeUndefined();
});

test('however replies and events interleave, reads never go back and end on the truth', () => {
  const step = fc.constantFrom('write', 'write', 'delete', 'event', 'event', 'reply', 'lastReply');
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    const { store, shown } = listed(0);
    const [events, replies] = [[], []];
    let [version, truth, newest] = [0, undefined, 0];
    const change = (next, event, reply) => {
      const happened = version;
      truth = next;
      events.push(() => (event(), store.advance(String(happened))));
      replies.push(reply);
    };
    const actions = {
      write() {
        const object = at(++version, truth?.metadata.uid ?? `uid-${version}`);
        change(
          object,
          () => store.observe(object),
          () => store.recordWrite(object, true),
        );
      },
      delete() {
        if (!truth) return;
        const last = at(++version, truth.metadata.uid);
        change(
          undefined,
          () => store.observeDeletion(last),
          () => store.recordDeletion(last),
        );
      },
      event: () => events.shift()?.(),
      reply: () => replies.shift()?.(),
      lastReply: () => replies.pop()?.(),
    };
    const drain = ['event', 'reply'].flatMap((name) => steps.map(() => name));
    for (const name of [...steps, ...drain]) {
      actions[name]();
      expect(Number(shown() ?? newest)).toBeGreaterThanOrEqual(newest);
      newest = Number(shown() ?? newest);
    }
    expect(shown()).toBe(truth?.metadata.resourceVersion);
  });
  fc.assert(property, { seed: 20_270_102, numRuns: 1000 });
});

test('a write outside the selection outranks an older event, and is never waited for', () => {
  const { store, shown } = listed(1);
  store.recordWrite(at(3), false);
  store.observe(at(2));
  expect([shown(), store.awaitsWriteFrom(Infinity)]).toEqual([undefined, false]);
});

test('a view gets its last result only while no change can have been missed', () => {
  const table = new Table(counted);
  const store = new Store('Thing', [table]);
  const list = (version) => {
    store.beginList();
    store.observe(at(version));
    store.endList(String(version));
  };
  const steps = [
    () => list(1),
    () => store.observe(at(2)),
    () => store.observe(at(3)),
    () => list(5),
    () => store.observe(at(6)),
    () => store.recordWrite(at(8), true),
    () => store.observe(at(9)),
    () => store.observe(at(10, 'second')),
  ];
  const counts = steps.map((step) => (step(), table.get('a')?.inARow));
  expect(counts).toEqual([1, 2, 3, 1, 2, 1, 2, 1]);
});
