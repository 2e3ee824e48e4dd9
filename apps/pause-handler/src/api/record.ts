// The record that a held target carries. It is a stored format: see "The record" in README.md.
import { entry, messageOf, parse, valueAt } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import * as z from 'zod';
import type { ReadObject } from './object.ts';
import { ASO } from './switches.ts';

export const RECORD_ANNOTATION = 'deckhands.dev/pause-record';
/** The label by which held targets can be listed. */
export const HELD_LABEL = 'deckhands.dev/pause-held';
/** The version that this release writes. Every later release must still open it. */
export const RECORD_VERSION = 1;

/** The pause that `spec.paused` asks for. Every other pause goes by its source's id. */
export const MANUAL = 'spec.paused';

const MAX_DEPTH = 16;

export const scalar = z.union(
  [z.string(), z.number(), z.boolean()],
  'must be text, a number or a boolean',
);

/** When a pause began. These sort as text. */
export const startTime = z.iso.datetime({ precision: 0 });

// Loose, so that fields which a later release adds survive a rollback.
const holder = z.looseObject({
  policy: z.string().max(400),
  cause: z
    .string()
    .max(720)
    .regex(
      /^(spec\.paused|[-\w]+\.([-a-z0-9.]+\.)?cluster\.x-k8s\.io\/[-a-z0-9]+\/[a-z0-9][-a-z0-9.]*)$/,
      'must be spec.paused, or a source as KIND.GROUP/NAMESPACE/NAME',
    ),
  since: startTime,
});

const recordV1 = z
  .looseObject({
    version: z.literal(RECORD_VERSION),
    path: z.array(z.string()).min(1).readonly(),
    written: scalar,
    previous: z.unknown().optional(),
    created: z.int().min(1).optional(),
    protocol: z.literal('capz').optional(),
    holders: z.array(holder).min(1),
  })
  .refine(({ path, previous = '' }) => path[0] !== 'metadata' || typeof previous === 'string', {
    path: ['previous'],
    message: 'must be text, as an annotation is',
  })
  .refine(({ path, protocol }) => !protocol || jsonEqual(path, ASO.path), {
    path: ['protocol'],
    message: "is only for Azure Service Operator's switch",
  });

function isWithinDepth(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((child) => isWithinDepth(child, depth - 1));
}

/** One policy's hold on a target, for one cause. */
export type Holder = Readonly<z.output<typeof holder>>;

/** What was changed on a target, and who needs it to stay so. */
export type PauseRecord = Readonly<z.output<typeof recordV1>>;

const parsed = new WeakMap<ReadObject, PauseRecord | Error>();

/** An object's record, `undefined` if it has none, or why it cannot be opened. */
export function recordOf(object: ReadObject): PauseRecord | Error | undefined {
  const text = entry(object.metadata.annotations, RECORD_ANNOTATION);
  if (text === undefined) return undefined;
  const record = parsed.get(object) ?? open(text);
  if (Object.isFrozen(object)) parsed.set(object, record);
  return record;
}

/** One policy's holds on an object. A record that cannot be opened shows none. */
export function holdsOf(object: ReadObject, policy?: string): Holder[] {
  const record = recordOf(object);
  if (!record || record instanceof Error) return [];
  return record.holders.filter((each) => policy === undefined || each.policy === policy);
}

function open(text: string): PauseRecord | Error {
  try {
    const content: unknown = JSON.parse(text);
    const version = valueAt(content, ['version']);
    if (typeof version === 'number' && version > RECORD_VERSION) {
      return new Error(`Its record has version ${version}, which needs a newer pause-handler`);
    }
    // Checking it, or writing it back, would overflow the stack.
    if (!isWithinDepth(content, MAX_DEPTH))
      throw new Error(`it is nested more than ${MAX_DEPTH} deep`);
    return parse(recordV1, content, 'record');
  } catch (cause) {
    // The parser's own message quotes the text, which could be anything.
    const why = cause instanceof SyntaxError ? 'it is not JSON' : messageOf(cause);
    return new Error(`Its annotation ${RECORD_ANNOTATION} is damaged: ${why}`);
  }
}
