import { expect, test } from 'vitest';
import { apiTargetGroups } from './targets.ts';

const chosen = (groups: Record<string, number>, endpointPort?: number) =>
  apiTargetGroups(
    Object.entries(groups).map(([name, port]) => ({ name, port })),
    endpointPort,
  ).map(({ name }) => name);

test("the API target group is told by CAPA's name, then port 6443, then the endpoint's port", () => {
  expect(chosen({ 'apiserver-target-x': 8443, a: 6443, b: 443 }, 443)).toEqual([
    'apiserver-target-x',
  ]);
  expect(chosen({ a: 6443, b: 443 }, 443)).toEqual(['a']);
  expect(chosen({ a: 80, b: 443 }, 443)).toEqual(['b']);
});

test("a lone group is taken for the API's unless it is known not to be, and several are not guessed at", () => {
  expect(chosen({ a: 30_443 })).toEqual(['a']);
  expect(chosen({ 'additional-listener-x': 22_623 })).toEqual([]);
  expect(chosen({ a: 80, b: 81 })).toEqual([]);
});
