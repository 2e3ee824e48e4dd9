import { quoted } from './text.ts';

const MILLISECONDS_PER_UNIT = new Map([
  ['ns', 1e-6],
  ['us', 1e-3],
  ['µs', 1e-3],
  ['μs', 1e-3],
  ['ms', 1],
  ['s', 1000],
  ['m', 60_000],
  ['h', 3_600_000],
]);
const TERM = String.raw`([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h)`;

/** A Go duration with no sign. The same pattern is valid in a CRD. */
export const UNSIGNED_DURATION: string = `(0|(${TERM})+)`;
const DURATION = new RegExp(`^[-+]?${UNSIGNED_DURATION}$`);
const LONGEST_GO_DURATION = 2 ** 63 / 1e6;

/** The milliseconds in a Go duration such as `90s`, `1.5h` or `-2h45m`. Anything else throws. */
export function parseDuration(text: string): number {
  if (!DURATION.test(text)) {
    throw new Error(
      `${quoted(text)} is not a duration: use a number and a unit, as in 30s, 5m or 1h30m`,
    );
  }
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(new RegExp(TERM, 'g'))) {
    total += Number(amount) * (MILLISECONDS_PER_UNIT.get(unit) ?? 0);
  }
  if (total > LONGEST_GO_DURATION) throw new Error(`${quoted(text)} is longer than 292 years`);
  // Whole nanoseconds, or 1.1s would be 1100.0000000000002.
  total = Number(total.toFixed(6));
  return text.startsWith('-') && total > 0 ? -total : total;
}

/** Milliseconds as a Go duration with no zero parts: `1h30m`, `2.5s`. */
export function formatDuration(milliseconds: number): string {
  const total = Math.round(Math.abs(milliseconds));
  if (total === 0) return '0s';
  const parts = [
    [Math.floor(total / 3_600_000), 'h'],
    [Math.floor(total / 60_000) % 60, 'm'],
    [(total % 60_000) / 1000, 's'],
  ] as const;
  const terms = parts.filter(([amount]) => amount > 0).map((part) => part.join(''));
  return (milliseconds < 0 ? '-' : '') + terms.join('');
}

/** A time as Kubernetes stores it: RFC 3339, UTC, whole seconds. */
export function timestamp(time: Date | number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** A time as a Lease stores it, with the six decimals that the server insists on. */
export function microTimestamp(time: Date | number): string {
  return `${new Date(time).toISOString().slice(0, 23)}000Z`;
}
