import { controllerOf, nameOf, valueAt, type AnyObject } from '@deckhands/kit';
import type { Moment } from '../../history/moment.ts';
import { versionOf } from './invariants.ts';
import { ClusterOperator } from './objects.ts';
import { BLIND, sourcesOf, statusOf, worstOf } from './sources.ts';

const READY_BY_DEGRADED = new Map([
  ['False', 'True'],
  ['True', 'False'],
]);

/** How an aggregate and its ClusterOperator differ from what the parts call for. */
export function mistakesOn(aggregate: AnyObject, now: Moment): string[] {
  const mistakes: string[] = [];
  const expect = (what: string, is: unknown, wanted: unknown): void => {
    if (is !== wanted)
      mistakes.push(`${nameOf(aggregate)}: ${what} is ${String(is)}, not ${String(wanted)}`);
  };
  const { generation, namespace, uid } = aggregate.metadata;
  const isSuspended = valueAt(aggregate, ['spec', 'suspend']) === true;
  const health = isSuspended
    ? BLIND
    : worstOf(sourcesOf(aggregate).map((source) => source.health(now)));
  const Ready = READY_BY_DEGRADED.get(health.Degraded) ?? 'Unknown';

  expect('observedGeneration', valueAt(aggregate, ['status', 'observedGeneration']), generation);
  for (const [type, status] of Object.entries({ ...health, Ready }))
    expect(type, statusOf(aggregate, type), status);
  if (Ready === 'True') expect('the version', versionOf(aggregate), versionOf(aggregate, 'spec'));
  if (namespace) return mistakes;

  const published = now.get(ClusterOperator, aggregate.metadata);
  const owner = published && controllerOf(published);
  const isTaken = published !== undefined && !owner;
  expect('Published', statusOf(aggregate, 'Published'), isTaken ? 'False' : 'True');
  if (isTaken) return mistakes;
  expect("its ClusterOperator's owner", owner?.uid, uid);
  expect('the published version', versionOf(published), versionOf(aggregate));
  for (const type of ['Available', 'Progressing', 'Degraded']) {
    expect(`the published ${type}`, statusOf(published, type), statusOf(aggregate, type));
  }
  return mistakes;
}
