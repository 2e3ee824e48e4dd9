import { afterEach, expect, test, vi } from 'vitest';
import { ConfigMap } from '../api/kinds/built-in.ts';
import { ApiError, KindNotServed } from '../client/errors.ts';
import { servedKinds } from './served-kinds.ts';
import { watcher } from './watcher.ts';

afterEach(() => void vi.useRealTimers());

const followers = {
  'a watch': async (client, signal) => {
    for await (const _ of watcher(client, ConfigMap, { signal }));
  },
  discovery: (client, signal) => servedKinds({ client }).open(ConfigMap, { signal, fail() {} }),
};

test.each(Object.keys(followers))(
  '%s asks for a missing kind seldom, but again at once when something else goes wrong',
  async (name) => {
    vi.useFakeTimers();
    const stop = new AbortController();
    const errors = [...Array(10).fill(new KindNotServed(ConfigMap)), new ApiError(403, '', 'GET')];
    const times = [];
    const resource = async () => {
      if (times.push(Date.now()) > errors.length) stop.abort();
      throw errors[times.length - 1];
    };
    await Promise.all([followers[name]({ resource }, stop.signal), vi.runAllTimersAsync()]);
    expect(times[10] - times[9]).toBeGreaterThan(10_000);
    expect(times[11] - times[10]).toBeLessThanOrEqual(100);
  },
);
