// The conditions of a live cluster.
import { AS_EXPECTED } from '@deckhands/kit';
import { HEALTHY, READY, type AWSCluster } from '../api/kinds.ts';
import type { HealthyReason } from '../api/reasons.ts';
import { ownsReady } from '../observe/management.ts';
import type { Comparison, Pair } from './comparison.ts';
import { no, sentences, yes, type ConditionToSet, type ConditionValue } from './condition.ts';
import { judgeRedundancy, type Redundancy } from './redundancy.ts';

const WORST_FIRST = ['Error', 'Warning', 'Info'];
const DISABLED = yes('Disabled', 'The load balancer type is disabled, so there is none to check');

/** How a live cluster is. */
export interface Health {
  /** `LoadBalancerHealthy`, and where it is ours, `LoadBalancerReady` as CAPA would put it. */
  readonly conditions: readonly ConditionToSet[];
  /** For each API load balancer whose targets are known, by its name. */
  readonly targets: ReadonlyMap<string, Redundancy>;
}

export function judgeHealth(awsCluster: AWSCluster, comparison: Comparison, now: Date): Health {
  const { pairs, expected, controlPlane, description } = comparison;
  const targets = new Map(
    pairs.flatMap(({ found, mismatch }) =>
      found?.targets && !mismatch
        ? [[found.name, judgeRedundancy(found.targets, controlPlane, now)] as const]
        : [],
    ),
  );
  const unhealthy = pairs.flatMap((pair) => whyUnhealthy(pair, targets, comparison) ?? []);
  const unready = unhealthy.flatMap((why) => asCapaSays(why, controlPlane.isInitialized) ?? []);
  const isDisabled = pairs.length === 0;
  if (isDisabled && !(expected.endpoint.host && expected.endpoint.port)) {
    unready.push(no('WaitForExternalControlPlaneEndpoint', 'Info'));
  }
  const verdict = isDisabled ? DISABLED : (worst(unhealthy) ?? serving(targets));
  const blindSpots = [...targets.values()].some(({ lacksZone }) => lacksZone)
    ? description.blindSpots
    : [];
  const healthy: ConditionToSet = {
    type: HEALTHY,
    ...verdict,
    message: sentences(verdict.message, ...blindSpots),
  };
  const ready: ConditionToSet = { type: READY, ...(worst(unready) ?? yes('')) };
  return { conditions: ownsReady(awsCluster) ? [healthy, ready] : [healthy], targets };
}

/** The API can be reached, so this is True however many of its servers are missing. */
function serving(targets: Health['targets']): ConditionValue {
  const isShort = ({ healthy, wanted }: Redundancy): boolean => healthy < wanted;
  const notes = [...targets]
    .filter(([, each]) => isShort(each) || each.faults.length > 0)
    .flatMap(([name, { healthy, wanted, faults }]) => [
      `Load balancer ${name} has ${healthy} of ${Math.max(wanted, healthy)} API targets healthy`,
      ...faults,
    ]);
  return yes([...targets.values()].some(isShort) ? 'Degraded' : AS_EXPECTED, sentences(...notes));
}

function whyUnhealthy(
  { wanted, found, mismatch, hasExisted }: Pair,
  targets: Health['targets'],
  { place, controlPlane: { isInitialized } }: Comparison,
): ConditionValue | undefined {
  const subject = `Load balancer ${found?.name ?? wanted.name}`;
  const failed = (reason: HealthyReason, what: string): ConditionValue =>
    no(reason, isInitialized ? 'Error' : 'Warning', `${subject} ${what}`);
  if (!found) {
    return hasExisted
      ? failed('NotFound', `is not in ${place}`)
      : no('Provisioning', 'Info', `${subject} is not yet in ${place}`);
  }
  if (mismatch) return failed('Mismatch', mismatch);
  if (found.state === 'failed') return failed('Failed', 'could not be set up');
  if (found.state === 'provisioning' || !found.dnsName) {
    return no('Provisioning', 'Info', `${subject} is being set up`);
  }
  const { healthy = 0, faults = [] } = targets.get(found.name) ?? {};
  const withFaults = (what: string): string => sentences(`${subject} ${what}`, ...faults);
  const impaired = no('Impaired', 'Warning', withFaults(`is in the state ${found.state}`));
  const isImpaired = found.state !== 'active';
  if (healthy > 0) return isImpaired ? impaired : undefined;
  const lack = found.targets ? 'healthy API target' : 'API target group';
  if (isImpaired && !isInitialized) return impaired;
  return no('NoHealthyTargets', isInitialized ? 'Error' : 'Info', withFaults(`has no ${lack}`));
}

/** CAPA's True means only that the load balancer is there. */
function asCapaSays(why: ConditionValue, isInitialized: boolean): ConditionValue | undefined {
  if (why.reason === 'Impaired' || why.reason === 'NoHealthyTargets') return undefined;
  if (why.reason === 'Provisioning') return no('WaitForDNSName', 'Info', why.message);
  return no('LoadBalancerFailed', isInitialized ? 'Error' : 'Warning', why.message);
}

function worst(values: readonly ConditionValue[]): ConditionValue | undefined {
  const rank = ({ severity = 'Info' }: ConditionValue): number => WORST_FIRST.indexOf(severity);
  return values.toSorted((a, b) => rank(a) - rank(b))[0];
}
