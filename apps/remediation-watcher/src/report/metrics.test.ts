import { registry } from '@deckhands/kit';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { countOld, countRemoval, labelsOf, ongoing } from './metrics.ts';

const MINUTE = 60_000;

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.runAllTimers().useRealTimers());

function remediate(node, kind = 'Fence') {
  const object = { node, kind, metadata: {}, createdAt: Date.now() };
  const withdraw = ongoing.add({ labels: labelsOf(object), value: 1 });
  const finish = () => {
    countRemoval(object);
    withdraw();
  };
  return { object, finish };
}

const series = async () => (await registry.metrics()).match(/^nodehealthcheck_.*/gm) ?? [];
const line = (metric, value) =>
  `nodehealthcheck_${metric}{name="n1",namespace="",remediation="Fence"} ${value}`;

test('a remediation is counted up from zero, and stays for four minutes after its end', async () => {
  const { finish } = remediate('n1');
  expect(await series()).toContain(line('ongoing_remediation', 1));
  expect(await series()).toContain(line('unhealthy_node_duration_seconds_count', 0));
  vi.advanceTimersByTime(10 * MINUTE);
  finish();

  vi.advanceTimersByTime(4 * MINUTE - 1);
  expect(await series()).toContain(line('ongoing_remediation', 0));
  expect(await series()).toContain(line('unhealthy_node_duration_seconds_sum', 600));
  vi.advanceTimersByTime(1);
  expect(await series()).toEqual([]);
});

test("a node's counts last for as long as it has any object", async () => {
  remediate('n1').finish();
  const { object, finish } = remediate('n1', 'Reboot');
  countOld(object);
  vi.advanceTimersByTime(600 * MINUTE);
  expect(await series()).toContain('nodehealthcheck_old_remediation_cr{name="n1",namespace=""} 1');
  expect(await series()).toContain(line('unhealthy_node_duration_seconds_count', 1));
  finish();
  vi.advanceTimersByTime(4 * MINUTE);
  expect(await series()).toEqual([]);
});

test('series and timers level off while ever new nodes are remediated', async () => {
  const sizes = [];
  for (let round = 1; round <= 400; round++) {
    remediate(`n${round}`).finish();
    vi.advanceTimersByTime(3000);
    if (round % 100 === 0) sizes.push([(await series()).length, vi.getTimerCount()]);
  }
  expect(sizes).toEqual(Array.from({ length: 4 }, () => [79 * 14, 79]));
});
