// Scores the library on labelled objects: a line of JSON for each, in the file that HEALTH_CASES names.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judge } from '../src/index.ts';

const READY = { Healthy: 'True', Degraded: 'False', Progressing: 'False' };

function score(cases: any[]) {
  const scored = cases
    .filter(({ expected }) => expected in READY)
    .map(({ name, expected, object }) => ({
      name,
      wanted: READY[expected],
      got: judge(object).ready,
    }));
  const wrong = scored.filter(({ wanted, got }) => wanted !== got);
  return {
    right: 1 - wrong.length / scored.length,
    falseGreens: wrong.filter(({ got }) => got === 'True').length / scored.length,
    wrong: wrong.map(({ name, got }) => `${name}: ${got}`).join('\n'),
  };
}

test('Unknown is never right, and only True can be a false green', () => {
  const secret = { apiVersion: 'v1', kind: 'Secret' };
  const cases = [
    ...['Healthy', 'Degraded', 'Suspended'].map((expected) => ({ expected, object: secret })),
    ...['Healthy', 'Degraded'].map((expected) => ({ expected, object: {} })),
  ];
  expect(score(cases)).toMatchObject({ right: 0.25, falseGreens: 0.25 });
});

const file = process.env.HEALTH_CASES;
const TARGETS = [
  { name: 'the well-known families', wellKnown: true, right: 0.97, falseGreens: 0 },
  { name: 'the other kinds', wellKnown: false, right: 0.8, falseGreens: 0.02 },
];

test.for(file ? TARGETS : [])('$name reach their target', (target) => {
  const cases = readFileSync(file!, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { right, falseGreens, wrong } = score(
    cases.filter(({ wellKnown }) => wellKnown === target.wellKnown),
  );
  console.info(`Not followed:\n${wrong}`);
  expect(right).toBeGreaterThanOrEqual(target.right);
  expect(falseGreens).toBeLessThanOrEqual(target.falseGreens);
});
