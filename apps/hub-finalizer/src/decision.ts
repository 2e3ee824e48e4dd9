// What to do about one target.
import {
  entry,
  hasFinalizer,
  isTerminating,
  kindOf,
  kindText,
  nameOf,
  parseDuration,
} from '@deckhands/kit';
import { OPERATOR_NAME, type Guard, type Phase, type Problem } from './api.ts';
import { exemptionOf, holdsByFinalizer, isHeld, isMarked } from './marks.ts';
import type { Target } from './selection.ts';
import { isClear, type Survey } from './survey.ts';
import type { Observed } from './views.ts';

/** What a decision is made from. */
export interface Facts extends Target {
  readonly guard: Guard;
  /** Absent if the target's dependents were not looked for. */
  readonly survey: Survey | undefined;
  readonly operatorNamespace: string;
  readonly now: Date;
}

/** Where a target will stand, and the step that takes it there. */
export interface Decision {
  /** Absent for an object that is no longer a target. */
  readonly phase: Phase | undefined;
  readonly action?: 'mark' | 'unmark' | 'deleteDue' | undefined;
  readonly because: string;
  /** The step follows from the survey, so must not be taken on the cache's word. */
  readonly needsLiveSurvey?: boolean;
  /** The reason of the Warning for a release that does not wait for dependents. */
  readonly override?: 'TimedOut' | 'Exempt' | 'Deselected';
  readonly problem?: Problem;
}

const OWN_KINDS = new Set([
  'ServiceAccount',
  'Deployment.apps',
  ...['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'].map(
    (kind) => `${kind}.rbac.authorization.k8s.io`,
  ),
]);

/** Whether what happens to a target depends on its dependents now. */
export function turnsOnDependents({ spec }: Guard, target: Observed): boolean {
  return isTerminating(target) || spec.mode === 'Deny' || spec.attach === 'WhileInUse';
}

/** When a target's deletion times out, in epoch milliseconds, or else infinity. */
export function deadlineOf({ spec: { timeout } }: Guard, { metadata }: Observed): number {
  if (!timeout || !metadata.deletionTimestamp) return Infinity;
  return Date.parse(metadata.deletionTimestamp) + parseDuration(timeout.after);
}

/** Decides the next step for a target. */
export function decide(facts: Facts): Decision {
  const { guard, object, isSelected, doubt, survey, now } = facts;
  const letGo = (phase: Phase | undefined, because: string): Decision => ({
    phase,
    because,
    action: isMarked(object, guard) ? 'unmark' : undefined,
  });
  const isUnused = survey !== undefined && isClear(survey);

  if (!isSelected)
    return { ...letGo(undefined, 'it is no longer selected'), override: 'Deselected' };
  const exemption = exemptionOf(object);
  if (exemption) return { ...letGo('Exempt', `it is annotated ${exemption}`), override: 'Exempt' };
  if (isOwn(object, facts.operatorNamespace)) {
    const because = `${OPERATOR_NAME} needs it, and could not release it once it had gone`;
    return withProblem(letGo('Refused', because), 'OwnResource', object);
  }

  if (isTerminating(object)) {
    const { timeout } = guard.spec;
    if (timeout?.action === 'Release' && now.getTime() >= deadlineOf(guard, object)) {
      return {
        ...letGo('Released', `its timeout of ${timeout.after} is over`),
        override: 'TimedOut',
      };
    }
    if (isUnused)
      return { ...letGo('Released', 'its dependents have gone'), needsLiveSurvey: true };
    if (!holdsByFinalizer(object, guard)) {
      const because = 'it is being deleted while in use, and a finalizer can no longer be added';
      return withProblem(letGo('TooLate', because), 'TooLate', object);
    }
    const draining: Decision = { phase: 'Draining', because: 'it has been deleted' };
    if (!survey?.due.length) return draining;
    if (doubt) return { ...draining, problem: doubt };
    return { ...draining, action: 'deleteDue', needsLiveSurvey: true };
  }

  if (guard.metadata.deletionTimestamp) return letGo(undefined, 'its guard has been deleted');
  if (isUnused && turnsOnDependents(guard, object)) {
    return { ...letGo('Unused', 'nothing depends on it'), needsLiveSurvey: true };
  }
  const guarded: Decision = { phase: 'Guarded', because: 'it must outlive its dependents' };
  if (isHeld(object, guard)) return guarded;
  if (guard.spec.finalizer && hasFinalizer(object, guard.spec.finalizer)) {
    const because = `another controller has given it ${guard.spec.finalizer}`;
    return withProblem({ phase: 'Refused', because }, 'FinalizerTaken', object);
  }
  return { ...guarded, action: 'mark' };
}

function withProblem(decision: Decision, reason: string, target: Observed): Decision {
  const message = `Cannot guard ${nameOf(target)}: ${decision.because}`;
  return { ...decision, problem: { reason, message } };
}

function isOwn(object: Observed, operatorNamespace: string): boolean {
  const { name, labels } = object.metadata;
  const kind = kindText(kindOf(object));
  if (kind === 'Namespace') return name === operatorNamespace;
  if (kind === 'CustomResourceDefinition.apiextensions.k8s.io') {
    return name === 'deletionguards.deckhands.dev';
  }
  const isNamedSo = name === OPERATOR_NAME || name.startsWith(`${OPERATOR_NAME}-`);
  const isLabelledSo = entry(labels, 'app.kubernetes.io/name') === OPERATOR_NAME;
  return OWN_KINDS.has(kind) && (isNamedSo || isLabelledSo);
}
