import { abortable } from '../client/waiting.ts';
import { RunTracker, type Tracker } from './tracking.ts';
import { isNotSynced } from './unavailable.ts';

/** Runs cached reads once all that they need has synced, for code outside a controller. */
export async function whenSynced<T>(
  read: (tracker: Tracker) => T,
  signal?: AbortSignal,
): Promise<T> {
  let resume: (() => void) | undefined;
  const trackers: Tracker[] = [];
  try {
    for (;;) {
      const tracker = new RunTracker(trackers, () => resume?.());
      trackers.push(tracker);
      try {
        return read(tracker);
      } catch (error) {
        if (!isNotSynced(error)) throw error;
      }
      await abortable(new Promise<void>((resolve) => (resume = resolve)), signal);
    }
  } finally {
    for (const tracker of trackers) tracker.release();
  }
}
