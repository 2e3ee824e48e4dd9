import { expect, onTestFinished, test, vi } from 'vitest';
import { runExecPlugin } from './exec-plugin.ts';

test('a plugin that never answers is given up after two minutes', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const outcome = runExecPlugin({
    apiVersion: 'client.authentication.k8s.io/v1',
    command: process.execPath,
    args: ['-e', 'setTimeout(() => {}, 60_000)'],
    env: {},
    interactive: false,
    installHint: 'Install it',
    cluster: undefined,
  }).catch(String);
  await vi.advanceTimersByTimeAsync(120_000);
  expect(await outcome).toMatch(/gave no answer within 2m$/);
});
