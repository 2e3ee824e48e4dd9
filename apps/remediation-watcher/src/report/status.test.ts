import { expect, test } from 'vitest';
import { statusOf } from './status.ts';

const byNode = Array.from({ length: 9000 }, (_, index) => ({
  entry: { name: `${index}`.padEnd(200, 'x'), remediations: index >= 8990 ? [{}] : undefined },
}));
const observed = { nodes: { length: 10_000 }, policy: { pauseRequests: [] } };
const decision = { observed, healthy: 1000, minimum: 1, byNode };

test('the list is capped at 1 MiB with remediations first, and the counts stay exact', () => {
  const status = statusOf(decision);
  const bytes = JSON.stringify(status.unhealthyNodes).length;
  expect(bytes).toBeLessThanOrEqual(2 ** 20);
  expect(bytes).toBeGreaterThan(2 ** 20 - 250);
  expect(status.unhealthyNodes.slice(0, 10).every(({ remediations }) => remediations)).toBe(true);
  expect(status).toMatchObject({ observedNodes: 10_000, healthyNodes: 1000, phase: 'Remediating' });
  expect(status.reason).toContain(`lists ${status.unhealthyNodes.length} of 9000`);
});

test('the list gives way to a large spec', () => {
  expect(JSON.stringify(statusOf(decision, 1_300_000)).length + 1_300_000).toBeLessThan(
    1.4 * 2 ** 20,
  );
});
