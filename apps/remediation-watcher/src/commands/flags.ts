import { namespaceName } from '@deckhands/kit';

/** The flag that the operator and `plan -f` share. */
export const LEASE_NAMESPACE = {
  value: 'NAME',
  schema: namespaceName.prefault(() => process.env.LEASE_NAMESPACE || 'medik8s-leases'),
  description: 'Where node leases are. $LEASE_NAMESPACE sets its default.',
} as const;
