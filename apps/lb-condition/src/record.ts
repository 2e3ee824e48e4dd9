// A wrong account or region answers not-found too, so absence counts only where presence was seen.
import { entry, type Frozen, type KubeObject } from '@deckhands/kit';
import * as z from 'zod';
import { RECORD_ANNOTATION } from './api.ts';
import { accountId, balancerName, regionName, shortText } from './limits.ts';
import { parseOrDoubt } from './verdict.ts';

const named = z.object({ api: z.enum(['classic', 'v2']), name: balancerName }).optional();
const sighting = z.object({
  account: accountId,
  region: regionName,
  // Tags and generated names need it after the owner reference has gone.
  cluster: shortText,
  primary: named,
  secondary: named,
});

/** Where a cluster's API load balancers were seen. */
export type Sighting = z.infer<typeof sighting>;

/** The record on an AWSCluster. One that was copied from another cluster counts for nothing. */
export function recordOn(
  { metadata }: Frozen<KubeObject>,
  cluster: string | undefined,
): Sighting | undefined {
  const text = entry(metadata.annotations, RECORD_ANNOTATION);
  if (text === undefined) return undefined;
  const label = `The annotation ${RECORD_ANNOTATION}`;
  const record = parseOrDoubt('InvalidRecord', sighting, jsonOrText(text), label);
  return cluster === undefined || record.cluster === cluster ? record : undefined;
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
