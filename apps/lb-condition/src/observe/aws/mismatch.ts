import type { Traits } from './model.ts';

/** How a load balancer differs from the one that is wanted. A trait that either lacks is no difference. */
export function mismatchOf(found: Traits, wanted: Traits): string | undefined {
  const fields = [
    ['VPC', found.vpcId, wanted.vpcId],
    ['scheme', found.scheme, wanted.scheme],
    ['DNS name', found.dnsName, wanted.dnsName],
  ];
  const [field, is, shouldBe] = fields.find(([, a, b]) => a && b && a !== b) ?? [];
  return field && `has the ${field} ${is}, not ${shouldBe}`;
}
