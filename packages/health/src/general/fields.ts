// Reads phases, flags and errors, by the words of their names and values.
import { degraded, down, underway } from '../fault.ts';
import type { Subject } from '../subject.ts';
import { errorIn, inWords } from '../vocabulary.ts';
import { wordsOf } from '../words.ts';
import { FOR, meaningIn, type Evidence, type Setting } from './evidence.ts';

const PHASE =
  /(?:^|_)(?:phase|state|status|stage|health|compliant|result)$|(?:Phase|State|Status|Health)$/;
const FLAG =
  /^(?:(?:is)?(?:ready|healthy|available|synced|valid)|readytouse|success|succeeded|pass|passed|applied|reconciled|provisioned)$/i;
const ERROR = /^(?:errors?|problems|err(?:or)?(?:msg|message)|failure(?:message|reason))$/i;

/** Whether a field tells of the past or of a wish, and not of the present. */
export function isAside(field: string): boolean {
  return wordsOf(field).some((word) =>
    /^(?:last|previous|prev|history|old|desired|target|spec|template|events|transitions?)$/.test(
      word,
    ),
  );
}

/** What the plain fields of a status say. */
export function fieldEvidence(it: Subject, setting: Setting): Evidence[] {
  const failure = setting.isSummed ? degraded : down;
  return it.fields.flatMap(([field, value]): Evidence[] => {
    if (isAside(field)) return [];
    if (ERROR.test(field))
      return [errorIn(field, failure)(it)].filter((faults) => faults.length > 0);
    if (FLAG.test(field) && [true, 'true', 'True'].some((yes) => yes === value)) return [FOR];
    if (FLAG.test(field) && [false, 'false', 'False'].some((no) => no === value))
      return [failure('NotReady', `its ${field} is false`)];
    return PHASE.test(field) && typeof value === 'string'
      ? phaseEvidence(it, field, value, setting)
      : [];
  });
}

function phaseEvidence(it: Subject, field: string, word: string, setting: Setting): Evidence[] {
  if (/^warning$/i.test(word)) return [inWords(it, field, word, degraded)];
  const failure = setting.isSummed ? degraded : down;
  const meaning = meaningIn(setting, word);
  if (meaning === undefined) return [];
  if (meaning === 'success' || meaning === 'pause') return [FOR];
  return [inWords(it, field, word, meaning === 'failure' ? failure : underway)];
}
