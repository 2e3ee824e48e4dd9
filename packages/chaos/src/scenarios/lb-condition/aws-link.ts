// The operator's way to AWS, and what goes wrong on it.
import { pause } from '@deckhands/kit/internal';
import {
  awsFaults,
  startAwsProxy,
  type AwsHandler,
  type AwsProxy,
  type Moto,
} from '@deckhands/testkit';
import { windowBefore, type Stall } from '../../history/steps.ts';
import type { Random } from '../../random.ts';
import type { Play, Step } from '../../scenario.ts';

/** The operator's `--aws-timeout`. */
export const AWS_TIMEOUT_MS = 3000;
const SLOW_CALL_MS = 100;

export interface AwsLink {
  readonly proxy: AwsProxy;
  readonly faults: NonNullable<Play['faults']>;
  /** Fails the calls whose action has this in it, for as long as `meanwhile` takes. */
  readonly failing: (
    action: string,
    handler: AwsHandler,
    meanwhile: () => Promise<unknown>,
  ) => Promise<void>;
  /** Denies every describe in a region, for good. */
  readonly lockOut: (region: string) => void;
  /** When the oldest poll could have begun on which a step may rest. */
  readonly pollStart: (step: Step) => number;
}

export async function startAwsLink(moto: Moto): Promise<AwsLink> {
  const proxy = await startAwsProxy(moto);
  const stalls: Stall[] = [];
  const lockedOut = new Set<string>();
  let storm: { readonly action: string; readonly handler: AwsHandler } | undefined;

  proxy.intercept(
    () => true,
    async (call, forward) => {
      if (lockedOut.has(call.region) && !call.action.startsWith('sts:'))
        return awsFaults.deny(call, forward);
      const from = performance.now();
      if (storm && call.action.includes(storm.action)) {
        // The last answer stands while the SDK waits, or tries again.
        stalls.push({
          from,
          to: from + (storm.handler === awsFaults.silence ? AWS_TIMEOUT_MS : SLOW_CALL_MS),
        });
        return storm.handler(call, forward);
      }
      const reply = await forward();
      const to = performance.now();
      if (to - from > SLOW_CALL_MS) stalls.push({ from, to });
      return reply;
    },
  );

  const failing: AwsLink['failing'] = async (action, handler, meanwhile) => {
    storm = { action, handler };
    await meanwhile().finally(() => (storm = undefined));
  };
  const strike = (handler: AwsHandler) => (random: Random) =>
    failing(random.pick(['', 'DescribeLoadBalancers', 'DescribeTags', 'ec2:']), handler, () =>
      pause(random.between(2000, 3500)),
    );
  return {
    proxy,
    failing,
    faults: Object.fromEntries(
      Object.entries(awsFaults).map(([name, handler]) => [`AWS: ${name}`, strike(handler)]),
    ),
    lockOut: (region) => void lockedOut.add(region),
    // A second window, for the poll interval and the round.
    pollStart: ({ windowStart }) => windowBefore(windowStart, stalls),
  };
}
