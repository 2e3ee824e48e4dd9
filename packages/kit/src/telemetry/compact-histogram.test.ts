import { expect, test } from 'vitest';
import { compactHistogram } from './compact-histogram.ts';
import { histogram, registry } from './metrics.ts';

const options = { help: 'How long.', labels: ['node'], buckets: [30, 60, 3600] } as const;

test("it is scraped exactly as prom-client's histogram is", async () => {
  const usual = histogram({ ...options, name: 'usual_seconds' });
  const newSeries = compactHistogram({ ...options, name: 'compact_seconds' });
  const observed = { quiet: [], 'a"b': [0.5, 30, 31, 3600, 9000], gone: [1] };
  for (const [node, values] of Object.entries(observed)) {
    const series = newSeries({ node });
    usual.zero({ node });
    for (const value of values) {
      series.observe(value);
      usual.observe({ node }, value);
    }
    if (node === 'gone') series.remove();
  }
  usual.remove({ node: 'gone' });

  const compact = await registry.getSingleMetricAsString('compact_seconds');
  expect(compact).toContain('compact_seconds_bucket{le="60",node="a\\"b"} 3');
  expect(compact.replaceAll('compact_', 'usual_')).toBe(
    await registry.getSingleMetricAsString('usual_seconds'),
  );
});
