import { gauge, type MetricOptions, type Sample } from './metrics.ts';

/** One series of a {@link compactHistogram}. */
export interface HistogramSeries {
  observe(value: number): void;
  remove(): void;
}

/**
 * Declares a histogram that has a series for each of many objects, and gives the way to start one.
 * prom-client indexes counts by their bounds, so with a bound of 3,600 a series takes 29 KB.
 */
export function compactHistogram<const Label extends string>(
  options: MetricOptions<Label> & { readonly buckets: readonly number[] },
): (labels: Sample<Label>['labels']) => HistogramSeries {
  const { name, help, buckets } = options;
  const all = new Set<{ labels: object; counts: number[]; count: number; sum: number }>();
  const values = (): object[] =>
    [...all].flatMap(({ labels, counts, count, sum }) => [
      ...[...buckets, '+Inf'].map((le, at) => ({
        metricName: `${name}_bucket`,
        labels: { le, ...labels },
        value: counts[at] ?? count,
      })),
      { metricName: `${name}_sum`, labels, value: sum },
      { metricName: `${name}_count`, labels, value: count },
    ]);
  const type = 'histogram';
  const get = async (): Promise<object> => ({ name, help, type, values: values() });
  Object.assign(gauge(options), { type, get });
  return (labels) => {
    const series = { labels, counts: buckets.map(() => 0), count: 0, sum: 0 };
    all.add(series);
    return {
      observe(value): void {
        series.counts = buckets.map((le, at) => (series.counts[at] ?? 0) + Number(value <= le));
        series.count++;
        series.sum += value;
      },
      remove: () => all.delete(series),
    };
  };
}
