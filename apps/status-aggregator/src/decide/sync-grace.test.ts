import { expect, test } from 'vitest';
import { shouldWait } from './sync-grace.ts';

test.each([
  ['True', 'Unknown', 'not-synced', 9999, true],
  ['True', 'Unknown', 'not-synced', 10_000, false],
  ['True', 'False', 'not-synced', 0, false],
  ['False', 'False', 'unfinished', 0, true],
  [undefined, 'False', 'not-synced', 60_000, true],
  [undefined, 'Unknown', 'unfinished', 10_000, false],
])(
  'a stored Ready=%s, found %s beside a source %s for %i ms, stands: %s',
  (was, is, why, ms, stands) => {
    const ready = (status): any => (status ? [{ type: 'Ready', status }] : []);
    expect(shouldWait(ready(was), { conditions: ready(is), pending: [why] } as any, ms)).toBe(
      stands,
    );
  },
);
