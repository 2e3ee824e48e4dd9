// The conditions of a live cluster.
import { AS_EXPECTED } from '@deckhands/kit';
import { HEALTHY, READY, type AWSCluster } from '../api.ts';
import { ownsReady } from '../observe/management.ts';
import type { Comparison, Pair } from './comparison.ts';
import { no, yes, type ConditionToSet, type ConditionValue } from './condition.ts';

const WORST_FIRST = ['Error', 'Warning', 'Info'];
const DISABLED = yes('Disabled', 'The load balancer type is disabled, so there is none to check');

/** `LoadBalancerHealthy`, and where it is ours, `LoadBalancerReady` as CAPA would put it. */
export function healthConditions(awsCluster: AWSCluster, comparison: Comparison): ConditionToSet[] {
  const { pairs, expected, isControlPlaneInitialized } = comparison;
  const unhealthy = pairs.flatMap((pair) => whyUnhealthy(pair, comparison) ?? []);
  const unready = unhealthy.flatMap((why) => asCapaSays(why, isControlPlaneInitialized) ?? []);
  const isDisabled = pairs.length === 0;
  if (isDisabled && !(expected.endpoint.host && expected.endpoint.port)) {
    unready.push(no('WaitForExternalControlPlaneEndpoint', 'Info'));
  }
  const healthy = isDisabled ? DISABLED : (worst(unhealthy) ?? yes(AS_EXPECTED));
  const ready: ConditionToSet = { type: READY, ...(worst(unready) ?? yes('')) };
  return [{ type: HEALTHY, ...healthy }, ...(ownsReady(awsCluster) ? [ready] : [])];
}

function whyUnhealthy(
  { wanted, found, mismatch, hasExisted }: Pair,
  { place, isControlPlaneInitialized: isInitialized }: Comparison,
): ConditionValue | undefined {
  const subject = `Load balancer ${found?.name ?? wanted.name}`;
  const failed = (reason: string, what: string): ConditionValue =>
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
  const impaired = no('Impaired', 'Warning', `${subject} is in the state ${found.state}`);
  const isImpaired = found.state !== 'active';
  if (found.targets === 'healthy') return isImpaired ? impaired : undefined;
  const lack = found.targets === 'unidentified' ? 'API target group' : 'healthy API target';
  if (isImpaired && !isInitialized) return impaired;
  return no('NoHealthyTargets', isInitialized ? 'Error' : 'Info', `${subject} has no ${lack}`);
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
