import type { Suite } from '../suite.ts';
import { aggregate } from './aggregate.ts';
import { check } from './check.ts';
import { commands } from './commands.ts';
import { drain } from './drain.ts';
import { kit } from './kit.ts';
import { loadBalancers } from './load-balancers.ts';
import { pause } from './pause.ts';
import { remediation } from './remediation/index.ts';
import { selection } from './selection/index.ts';
import { soak } from './soak.ts';

/** Every suite, in the order that they run. */
export const SUITES: readonly Suite[] = [
  remediation,
  kit,
  pause,
  aggregate,
  check,
  drain,
  loadBalancers,
  commands,
  selection,
  soak,
];
