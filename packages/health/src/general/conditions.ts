// Reads conditions that nobody has told us about, by the words of their types.
import { degraded, down, underway, type Outcome } from '../fault.ts';
import type { Condition, Subject } from '../subject.ts';
import { lag } from '../vocabulary.ts';
import { meaningOf, wordsOf } from '../words.ts';
import { FOR, type Evidence, type Setting } from './evidence.ts';

/** These hold for as long as an object is well. Others, such as Created, may be steps on its way. */
const LASTING =
  /^(?:ready|available|healthy|synced|synchronized|reconciled|succeeded|success|successful|valid|accepted|programmed|established|admitted|compliant|installed|uptodate)$/;

/** What runs once has succeeded. */
const ENDED = /^(?:succe|complete|finished|done|ready)/;

/** A step that proves nothing about those after it. */
const EARLY = /^(?:created|configured|updated|current)$/;

/** Other gerunds may name a feature that stays on, as ContinuousArchiving does. */
const CHANGING =
  /not|pending|progress|waiting|reconciling|rolling|(?:creat|updat|upgrad|scal|delet|migrat|restor|resiz|initializ|terminat|start|install|deploy|provision|apply)ing/i;

/** A part that was not asked for is not missed. */
const UNWANTED =
  /disabled|not(?:required|needed|configured|enabled|applicable|requested)|skipped|unmanaged/i;

/** What some conditions say. */
export function conditionEvidence(
  it: Subject,
  conditions: readonly Condition[],
  setting: Setting,
): Evidence[] {
  const { isSummed } = setting;
  const isSettled =
    isSummed || conditions.some((each) => each.status === 'True' && LASTING.test(lastWord(each)));
  const hasEnded = conditions.some((each) => each.status === 'True' && ENDED.test(lastWord(each)));
  return conditions.flatMap((condition): Evidence[] => {
    const { type, status, reason, message, severity, observedGeneration } = condition;
    const against = (outcome: Outcome): Evidence[] => [outcome(reason, message)];
    const failure = isSummed ? degraded : down;
    const meaning = meaningOf(type.slice(type.lastIndexOf('/') + 1));
    const word = lastWord(condition);
    if (severity === 'Info' || UNWANTED.test(reason)) return [];
    if (status === 'True') {
      if (meaning === 'failure') return against(failure);
      if (meaning === 'work')
        return CHANGING.test(type) && meaningOf(reason) !== 'success' ? against(underway) : [];
      if (setting.runsOnce && !isSettled && !hasEnded && /^(?:running|created)$/.test(word))
        return against(underway);
      if (meaning !== 'success' || EARLY.test(word)) return [];
      if (setting.runsOnce && !ENDED.test(word)) return [];
      return [it.isBehind(observedGeneration) && !isSummed ? lag(it, observedGeneration) : FOR];
    }
    if (meaning === 'failure' || meaning === 'work' || meaning === 'pause') return [];
    const isNeeded = meaning === 'success' && LASTING.test(word);
    if (status === 'Unknown')
      return !isSummed && (isNeeded || meaningOf(reason) === 'work') ? against(underway) : [];
    const hasFailed = meaningOf(reason) === 'failure' && wordsOf(reason)[0] !== 'no';
    return isNeeded || hasFailed || !isSettled ? against(failure) : [];
  });
}

function lastWord({ type }: Condition): string {
  return wordsOf(type).at(-1) ?? '';
}
