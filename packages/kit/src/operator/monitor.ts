// Read-only work that belongs to no one object.
import { Tracker } from '../cache/tracking.ts';
import { isNotSynced } from '../cache/unavailable.ts';
import { backoff, onAbort, pause } from '../client/waiting.ts';
import type { Context } from '../controller/context.ts';
import { Ledger } from '../controller/ledger.ts';
import type { Reads } from '../controller/reader.ts';
import { trackedReads } from '../controller/reads.ts';
import type { Runtime } from '../controller/runtime.ts';

/** Looks at the cluster from time to time, and reports gauges. Only the leader runs it. */
export interface Monitor {
  /** Names it in the log. */
  readonly name: string;
  /** The longest wait between runs. A change to what it read from the cache ends the wait. */
  readonly everyMs: number;
  /** A series lasts until a run completes without it. */
  run(ctx: Reads & Pick<Context, 'report' | 'log'>): Promise<void>;
}

/** So that a stream of changes cannot keep a monitor at work for over a tenth of the time. */
const REST_PER_MS_OF_WORK = 9;

/** Runs a monitor until the runtime's signal aborts. It never rejects. */
export async function runMonitor(
  monitor: Monitor,
  runtime: Pick<Runtime, 'client' | 'cache' | 'log' | 'signal'>,
): Promise<void> {
  const { signal } = runtime;
  const log = runtime.log.child({ monitor: monitor.name });
  const ledger = new Ledger(monitor.name);
  const report: Context['report'] = (gauge, labels, value) =>
    ledger.report(gauge, { labels, value });
  let woken = new AbortController();
  const tracker = new Tracker(() => woken.abort());
  const stopListening = onAbort(signal, () => woken.abort());
  const scope = { namespace: undefined, signal, onLiveFailure: () => {} };
  const ctx = { ...trackedReads(runtime, scope, () => tracker), report, log };

  for (let failures = 0; !signal.aborted;) {
    woken = new AbortController();
    const startedAt = performance.now();
    try {
      await monitor.run(ctx);
      failures = 0;
    } catch (error) {
      if (!isNotSynced(error) && !signal.aborted) log.warn({ err: error }, 'A monitor failed');
      failures++;
    }
    ledger.endRun(failures === 0);
    const waitMs = failures > 0 ? backoff(failures, 1000, monitor.everyMs) : monitor.everyMs;
    const restMs = Math.min((performance.now() - startedAt) * REST_PER_MS_OF_WORK, waitMs);
    await Promise.all([pause(restMs, signal), pause(waitMs, woken.signal)]);
  }
  stopListening();
  tracker.release();
  ledger.withdraw();
}
