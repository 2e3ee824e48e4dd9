// What `check` prints.
import { nameOf, type Block, type ConditionStatus, type Line } from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import { culprits, readyOf, type Row } from '../decide/rows.ts';

/** What `-o json` gives. A cluster-scoped object's namespace is empty. */
export interface Result {
  readonly ready: ConditionStatus;
  readonly objects: readonly {
    readonly apiVersion: string;
    readonly kind: string;
    readonly namespace: string;
    readonly name: string;
    readonly ready: ConditionStatus;
    readonly reason: string;
    readonly message: string;
  }[];
}

/** With more objects than this, those that are well would bury the rest. */
const MAX_WELL_ROWS = 20;
const TONES = { True: 'good', False: 'bad', Unknown: 'warning' } as const;
const WORDS = { True: 'Ready', False: 'Not ready', Unknown: 'Unknown' };

/** The rows as real fields. */
export function resultOf(rows: readonly Row[]): Result {
  const objects = rows.map(({ object, ready, reason, message, isInformational }) => ({
    apiVersion: object.apiVersion,
    kind: object.kind,
    namespace: object.metadata.namespace ?? '',
    name: object.metadata.name,
    ready,
    reason,
    message: isInformational && ready !== 'True' ? `${message} (informational)` : message,
  }));
  return { ready: readyOf(rows), objects };
}

/** A table, and a last line with the verdict. */
export function print({ ready, objects }: Result): Block[] {
  const shown = objects.filter(
    ({ reason }) => objects.length <= MAX_WELL_ROWS || reason !== 'AsExpected',
  );
  const rows = shown.map((each): Line[] => [
    each.kind,
    keyText({ namespace: each.namespace, name: each.name || '*' }),
    { text: each.ready, tone: TONES[each.ready] },
    ...(each.reason === 'AsExpected' ? [] : [each.reason, each.message]),
  ]);
  const table = { columns: ['KIND', 'NAME', 'READY', 'REASON', 'MESSAGE'], rows };
  const verdict = [{ text: WORDS[ready], tone: TONES[ready] }, `: ${tally(objects)}`];
  return rows.length > 0 ? [table, '', verdict] : [verdict];
}

/** One line on how far a wait has come. */
export function progressOf(rows: readonly Row[]): string {
  const [worst] = culprits(rows);
  return `${tally(rows)}${worst ? `; waiting for ${nameOf(worst.object)}: ${worst.message}` : ''}`;
}

function tally(rows: readonly { readonly ready: ConditionStatus }[]): string {
  return `${rows.filter(({ ready }) => ready === 'True').length} of ${rows.length} objects are ready`;
}
