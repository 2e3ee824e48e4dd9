// NHC's metrics, under its names and labels. `name` is the node, and `remediation` the kind.
import { counter, gauge, type SampledGauge } from '@deckhands/kit';
import { compactHistogram, ensure, type HistogramSeries } from '@deckhands/kit/internal';
import type { Remediation } from '../observe/views.ts';

const LABELS = ['name', 'namespace', 'remediation'] as const;
type Label = (typeof LABELS)[number];
type Labels = Readonly<Record<Label, string>>;

/** How long series outlive their object: four scrapes at Prometheus's default interval. */
const RETENTION_MS = 240_000;

const running = gauge({
  name: 'nodehealthcheck_ongoing_remediation',
  help: '1 while a node has a remediation object of this kind.',
  labels: LABELS,
});

const old = counter({
  name: 'nodehealthcheck_old_remediation_cr',
  help: 'Remediation objects whose node was still unhealthy after 48 hours.',
  labels: ['name', 'namespace'],
});

const newDurations = compactHistogram({
  name: 'nodehealthcheck_unhealthy_node_duration_seconds',
  help: 'How long remediation objects last, from creation to deletion.',
  labels: LABELS,
  buckets: [30, 60, 120, 180, 240, 300, 600, 1200, 2400, 3600],
});

interface KindSeries {
  readonly labels: Labels;
  readonly durations: HistogramSeries;
  objects: number;
}

/** The series of one node, which go together once it has had no object for a while. */
interface NodeSeries {
  readonly kinds: Map<string, KindSeries>;
  expiry?: NodeJS.Timeout;
}

const byNode = new Map<string, NodeSeries>();

/** Reported for each remediation object, which keeps its node's series alive. */
export const ongoing: SampledGauge<Label> = {
  add({ labels }) {
    countObjects(labels, 1);
    return () => countObjects(labels, -1);
  },
};

/** The labels of an object's series. */
export function labelsOf({ node, kind, metadata }: Remediation): Labels {
  return { name: node, namespace: metadata.namespace ?? '', remediation: kind };
}

/** Counts an object that has been flagged as old. */
export function countOld(object: Remediation): void {
  countObjects(labelsOf(object), 0);
  old.inc(oldLabels(object.node));
}

/** Records how long an object lasted. */
export function countRemoval(object: Remediation): void {
  countObjects(labelsOf(object), 0).durations.observe((Date.now() - object.createdAt) / 1000);
}

/** Changes the number of objects behind a series, and puts off or schedules its node's expiry. */
function countObjects(labels: Labels, change: number): KindSeries {
  const node = ensure(byNode, labels.name, (): NodeSeries => ({ kinds: new Map() }));
  const kind = ensure(node.kinds, `${labels.namespace}/${labels.remediation}`, () => ({
    labels,
    // increase() and rate() miss an observation unless a scrape has seen the zero before it.
    durations: newDurations(labels),
    objects: 0,
  }));
  kind.objects += change;
  running.set(labels, Math.min(kind.objects, 1));

  clearTimeout(node.expiry);
  const isIdle = [...node.kinds.values()].every(({ objects }) => objects === 0);
  if (isIdle) node.expiry = setTimeout(forget, RETENTION_MS, labels.name).unref();
  return kind;
}

function forget(node: string): void {
  for (const { labels, durations } of byNode.get(node)?.kinds.values() ?? []) {
    running.remove(labels);
    durations.remove();
  }
  old.remove(oldLabels(node));
  byNode.delete(node);
}

/** NHC gives the node's namespace, which is empty. */
function oldLabels(name: string): { name: string; namespace: string } {
  return { name, namespace: '' };
}
