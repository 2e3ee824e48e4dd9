// A wrong account or region answers not-found too, so absence counts only where presence was seen.
import { entry, inField, parse } from '@deckhands/kit';
import * as z from 'zod';
import { RECORD_ANNOTATION, type AWSCluster } from '../api/kinds.ts';
import { balancerName, regionName, shortText } from './limits.ts';
import { checked } from './failure.ts';

const named = z.object({ api: z.enum(['classic', 'v2']), name: balancerName }).optional();
const seenRecord = z.object({
  account: z.string().regex(/^\d{12}$/, 'not an AWS account id'),
  region: regionName,
  // Tags and generated names need it after the owner reference has gone.
  cluster: shortText,
  primary: named,
  secondary: named,
});

/** Where a cluster's API load balancers were seen. */
export type SeenRecord = z.infer<typeof seenRecord>;

/** The record on an AWSCluster. One that was copied from another cluster counts for nothing. */
export function recordOn(
  { metadata }: AWSCluster,
  cluster: string | undefined,
): SeenRecord | undefined {
  const text = entry(metadata.annotations, RECORD_ANNOTATION);
  if (text === undefined) return undefined;
  const label = `The annotation ${RECORD_ANNOTATION}`;
  const json = (): unknown => JSON.parse(text);
  const record = checked('InvalidRecord', () => parse(seenRecord, inField(label, json), label));
  return cluster === undefined || record.cluster === cluster ? record : undefined;
}
