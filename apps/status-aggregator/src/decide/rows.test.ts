import { expect, test } from 'vitest';
import { lastingFailure, readyOf } from './rows.ts';

const row = (ready, more = {}): any => ({ ready, reason: 'Said', ...more });
const crash = (outlook) => row('False', { reason: 'CrashLoopBackOff', outlook });

test('a known problem outranks Unknown, and an informational one counts for nothing', () => {
  expect(readyOf([row('Unknown', { outlook: 'hopeless' }), row('False')])).toBe('False');
  expect(readyOf([row('True'), row('Unknown')])).toBe('Unknown');
  const aside = row('False', { isInformational: true, outlook: 'hopeless' });
  expect([readyOf([aside]), lastingFailure([aside])]).toEqual(['True', undefined]);
});

test('a short crash loop ends a wait only once nothing else is on its way', () => {
  expect(lastingFailure([crash('doubtful'), row('False')])).toBeUndefined();
  expect(lastingFailure([crash('failing'), row('True')])).toBeUndefined();
  expect(lastingFailure([crash('doubtful'), crash('failing'), row('True')])).toBeDefined();
  expect(lastingFailure([crash('hopeless'), row('False')])).toBeDefined();
});
