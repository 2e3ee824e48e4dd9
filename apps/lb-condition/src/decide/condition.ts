import type { Condition, Problem, Severity } from '@deckhands/kit';
import type { ConditionType } from '../api.ts';

/** What a condition should say. */
export type ConditionValue = Problem & Pick<Condition, 'status' | 'severity'>;
export type ConditionToSet = ConditionValue & { readonly type: ConditionType };

export function yes(reason: string, message = ''): ConditionValue {
  return { status: 'True', reason, message };
}

export function no(reason: string, severity: Severity, message = ''): ConditionValue {
  return { status: 'False', reason, message, severity };
}

export function unknown(problem: Problem): ConditionValue {
  return { status: 'Unknown', ...problem };
}

/** Joins the parts of a message, less the empty ones. */
export function sentences(...parts: readonly string[]): string {
  return parts.filter(Boolean).join('. ');
}
