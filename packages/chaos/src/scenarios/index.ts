import { bundleOf } from '@deckhands/bench/programs';
import type { Subject } from '../rig.ts';
import type { Scenario } from '../scenario.ts';

const SCENARIOS = new Map<string, () => Promise<{ scenario: Scenario }>>([
  ['remediation-watcher', () => import('./remediation-watcher/index.ts')],
  ['lb-condition', () => import('./lb-condition/index.ts')],
  ['pause-handler', () => import('./pause-handler/index.ts')],
  ['status-aggregator', () => import('./status-aggregator/index.ts')],
  ['hub-finalizer', () => import('./hub-finalizer/index.ts')],
]);

/** The operators that have a scenario. */
export const OPERATORS = [...SCENARIOS.keys()];

/** An operator with its scenario. Throws if there is none. */
export async function subjectFor(operator: string, bundle = bundleOf(operator)): Promise<Subject> {
  const load = SCENARIOS.get(operator);
  if (!load) throw new Error(`There is no operator called ${operator}`);
  return { operator, bundle, scenario: (await load()).scenario };
}
