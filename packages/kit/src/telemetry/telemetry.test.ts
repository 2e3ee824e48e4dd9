import { expect, test } from 'vitest';
import { createLogger } from './log.ts';
import { registry, sampledGauge } from './metrics.ts';

function logged(isTTY: boolean): string[] {
  const lines: string[] = [];
  const log = createLogger('info', { isTTY, write: (line) => void lines.push(line) });
  log.debug('hidden');
  log.child({ name: 'a\nb\u202e' }).warn('it \u001b[2J\u009bbroke');
  return lines;
}

test('a log line is JSON with a named level and a readable time', () => {
  expect(logged(false).map((line) => JSON.parse(line))).toEqual([
    {
      level: 'warn',
      time: expect.stringMatching(/T.*Z$/),
      name: 'a\nb\u202e',
      msg: 'it \u001b[2J\u009bbroke',
    },
  ]);
});

test('a terminal gets one line of text, with control characters escaped', () => {
  expect(logged(true).map((line) => line.replace(/^[\d:.]{12} /, ''))).toEqual([
    'WARN  it \\u001b[2J\\u009bbroke name="a\\nb\\u202e"\n',
  ]);
});

test('a sampled series is asked at each scrape, keeps its label as text, and can be withdrawn', async () => {
  let value = 0;
  const gauge = sampledGauge({ name: 'waiting', help: 'Waiting.', labels: ['name'] });
  const withdraw = gauge.add({ labels: { name: 'a"\n' }, value: () => ++value });
  expect(await registry.metrics()).toContain('waiting{name="a\\"\\n"} 1');
  expect(await registry.metrics()).toContain('waiting{name="a\\"\\n"} 2');
  withdraw();
  expect(await registry.metrics()).not.toContain('waiting{');
});
