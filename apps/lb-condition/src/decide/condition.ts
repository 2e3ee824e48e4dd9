import type { Condition, Severity } from '@deckhands/kit';
import type { ConditionType } from '../api/kinds.ts';
import type { Problem, Reason } from '../api/reasons.ts';

/** What a condition should say. */
export type ConditionValue = Pick<Condition, 'status' | 'severity'> &
  Readonly<{ reason: Reason | ''; message: string }>;
export type ConditionToSet = ConditionValue & { readonly type: ConditionType };

export function yes(reason: Reason | '', message = ''): ConditionValue {
  return { status: 'True', reason, message };
}

export function no(reason: Reason, severity: Severity, message = ''): ConditionValue {
  return { status: 'False', reason, message, severity };
}

export function unknown(problem: Problem): ConditionValue {
  return { status: 'Unknown', ...problem };
}

/** Joins the parts of a message, less the empty ones. */
export function sentences(...parts: readonly string[]): string {
  return parts.filter(Boolean).join('. ');
}
