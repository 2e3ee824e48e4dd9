export type { Logger, LogLevel, LogOutput } from './log.ts';
export {
  counter,
  gauge,
  histogram,
  registry,
  sampledGauge,
  type MetricOptions,
  type Sample,
  type SampledGauge,
} from './metrics.ts';
