import { expect, onTestFinished, test, vi } from 'vitest';
import { waitForSources } from './pace.ts';

test('the wait for a source ends on time, though the wall clock steps back', () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const wait = {};
  const ctx: any = { memory: () => wait, requeueAfter: vi.fn() };
  const syncing: any = { conditions: [], pending: ['not-synced'] };
  const run = () => waitForSources(ctx, [{ type: 'Ready', status: 'True' }], syncing);

  expect(run).toThrow('A source has yet to answer');
  vi.setSystemTime(Date.now() - 60_000);
  vi.advanceTimersByTime(4000);
  expect(run).toThrow('A source has yet to answer');
  expect(ctx.requeueAfter).toHaveBeenLastCalledWith(6000);
  vi.advanceTimersByTime(6000);
  expect(run).not.toThrow();
});
