import { expect, test } from 'vitest';
import { addressFor } from './address.ts';

const template = (name) => ({
  apiVersion: 'example.com/v1',
  kind: 'FenceTemplate',
  metadata: { name, namespace: 'ops' },
  generatesNames: true,
});
const nameFor = (name, check, node) => addressFor(template(name), check, node).metadata.name;

test('a generated name is the same each time, and differs by template and by check', () => {
  const names = [nameFor('a', 'x', 'n1'), nameFor('b', 'x', 'n1'), nameFor('a', 'y', 'n1')];
  expect(names[0]).toMatch(/^n1-[a-z0-9]{5}$/);
  expect(new Set([...names, nameFor('a', 'x', 'n1')]).size).toBe(3);
});

test('long node names give distinct names of at most 63 characters', () => {
  const names = ['1', '2'].map((last) => nameFor('a', 'x', 'n'.repeat(252) + last));
  expect(names.map(({ length }) => length)).toEqual([63, 63]);
  expect(names[0]).not.toBe(names[1]);
});
