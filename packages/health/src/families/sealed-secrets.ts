import { needs, type Family } from '../vocabulary.ts';

/** Sealed Secrets. */
export const sealedSecrets: Family = {
  groups: ['bitnami.com'],
  kinds: { SealedSecret: needs('Synced') },
};
