// Runs before each scenario's file.
import { requireIsolation } from '@deckhands/bench/isolation';
import '@deckhands/testkit/vitest';
import { afterAll, afterEach } from 'vitest';
import { cleanUpAll, takeLogs } from './lifetime.ts';

requireIsolation();

let anyTestRan = false;

afterEach(({ task }) => {
  anyTestRan = true;
  const logs = takeLogs();
  if (task.result?.state === 'fail') console.error(logs);
});

afterAll(async () => {
  // Then the set-up has failed.
  if (!anyTestRan) console.error(takeLogs());
  await cleanUpAll();
});
