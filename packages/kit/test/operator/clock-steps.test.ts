// The server is real, and the operator's clocks are virtual.
import { expect, onTestFinished, test, vi } from 'vitest';
import { ConfigMap, Event, Lease } from '../../src/api/kinds/index.ts';
import { timestamp } from '../../src/index.ts';
import { microTimestamp } from '../../src/internal.ts';
import { EventRecorder } from '../../src/operator/event-recorder.ts';
import { LEADER_LABEL } from '../../src/operator/lease.ts';
import { stopDeployment } from '../../src/operator/stand-down.ts';
import { createLogger } from '../../src/telemetry/log.ts';
import { admin, sandbox } from '../support/widgets.ts';

const HOUR = 3_600_000;
const stepWallClock = (by) => vi.setSystemTime(Date.now() + by);

/** Timers stay real for the client's sake, so one that is due by these clocks still takes its time. */
function useVirtualClocks() {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
}

test.each([-HOUR, HOUR])(
  'a repeat of an Event is counted on time after a step of %i ms',
  async (step) => {
    const box = await sandbox();
    const about = await box.create(ConfigMap, 'settings');
    const events = async () => (await admin.list(Event, { namespace: box.namespace })).items;
    const recorder = new EventRecorder(admin, 'widgets', createLogger('silent'), {});
    const event = { about, type: 'Normal', reason: 'Seen', message: 'It was seen' };
    useVirtualClocks();
    const firstTimestamp = timestamp(Date.now());
    recorder.record(event);
    await recorder.flush();

    stepWallClock(step);
    vi.advanceTimersByTime(5000);
    const lastTimestamp = timestamp(Date.now());
    recorder.record(event);
    await expect
      .poll(events, { timeout: 10_000 })
      .toMatchObject([{ count: 2, firstTimestamp, lastTimestamp }]);
  },
);

test('the wait for a stopped operator ends after two minutes, however the wall clock steps', async () => {
  const box = await sandbox();
  await box.create(Lease, 'widgets', {
    metadata: { labels: { [LEADER_LABEL]: 'widgets' } },
    spec: {
      holderIdentity: 'a',
      renewTime: microTimestamp(Date.now()),
      leaseDurationSeconds: 86_400,
    },
  });
  useVirtualClocks();
  const steps = [
    () => stepWallClock(HOUR),
    () => (stepWallClock(-2 * HOUR), vi.advanceTimersByTime(119_000)),
    () => vi.advanceTimersByTime(2000),
  ];
  const list = admin.list.bind(admin);
  const looks = vi.spyOn(admin, 'list').mockImplementation((...query) => {
    steps.shift()();
    return list(...query);
  });
  onTestFinished(() => looks.mockRestore());
  const stopped = stopDeployment(admin, 'widgets', 'gone', {
    leaderElectionNamespace: box.namespace,
  });
  await expect(stopped).rejects.toThrow('Two minutes after');
  expect(steps).toEqual([]);
});
