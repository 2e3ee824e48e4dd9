// What would keep a pause from working, and can be known before it begins.
import {
  controllerOf,
  isTerminating,
  kindOf,
  listAt,
  NamespaceNames,
  Unavailable,
  view,
  type Access,
  type Reads,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { ReadObject } from '../api/object.ts';
import type { Policy, StatusProblem } from '../api/policy.ts';
import type { Problem } from '../api/reasons.ts';
import { HELD_LABEL, RECORD_ANNOTATION } from '../api/record.ts';
import { ARGO_CD, isOn, KEDA } from '../api/switches.ts';
import { AUTOSCALER } from './children.ts';
import { namespacesOf } from './choose.ts';
import type { TargetKind } from './kinds.ts';
import type { Scope } from './sources.ts';
import type { Target } from './targets.ts';

export function missingNamespaces(reads: Reads, policy: Policy): StatusProblem[] {
  const names = policy.spec.namespaces;
  if (!names || isTerminating(policy)) return [];
  const found = reads.attempt(() => reads.list(NamespaceNames, { names }));
  if (found instanceof Unavailable) {
    return [{ object: 'spec.namespaces', reason: found.reason, message: found.message }];
  }
  const existing = new Set(found.map(({ metadata }) => metadata.name));
  return names
    .filter((name) => !existing.has(name))
    .map((name) => ({
      object: `Namespace ${name}`,
      reason: 'NamespaceNotFound',
      message: 'It does not exist',
    }));
}

export interface Rights {
  readonly problems: readonly StatusProblem[];
  /** The kinds in which an acknowledgement that is left from an earlier pause can be withdrawn. */
  readonly withdrawable: ReadonlySet<TargetKind>;
}

/** Asks the server about the rights that only a pause would use. */
export function missingRights(reads: Reads, scope: Scope, kinds: readonly TargetKind[]): Rights {
  const problems: StatusProblem[] = [];
  const withdrawable = new Set<TargetKind>();
  for (const each of isTerminating(scope.policy) ? [] : kinds) {
    const { name, how, rules, searched: kind } = each;
    if (!kind || !how || each.problem || rules.length === 0) continue;
    const isByName = rules.every((rule) => rule.names);
    const names = isByName ? rules.flatMap((rule) => rule.names ?? []) : undefined;
    const whyNot = (access: Partial<Access>): Problem | undefined => {
      const answer = reads.attempt(() => {
        const namespaces = namespacesOf(scope, reads.resource(kind).namespaced);
        return reads.missingRight({ verb: 'patch', kind, namespaces, names, ...access });
      });
      if (answer instanceof Unavailable) return { reason: 'NotConfirmed', message: answer.message };
      return answer ? { reason: 'Forbidden', message: answer } : undefined;
    };

    const toPatch = whyNot({});
    const toSeeScaling =
      how === KEDA &&
      kind.kind === 'ScaledObject' &&
      whyNot({ verb: 'watch', kind: AUTOSCALER, names: undefined });
    const toWithdraw = how.undated ? whyNot({ subresource: 'status' }) : undefined;
    if (how.undated && !toWithdraw) withdrawable.add(each);
    const problem = toPatch ?? toSeeScaling;
    if (problem) problems.push({ ...problem, object: name, impact: 'ReadyFalse' });
    // KEDA often keeps its acknowledgement after a resume, so without this it proves nothing.
    if (toWithdraw && how === KEDA) problems.push({ ...toWithdraw, object: name });
  }
  return { problems, withdrawable };
}

const SKIP_RECONCILE = ARGO_CD.path.at(-1);

function generatorOf(set: ReadObject): { preservesSwitch: boolean } {
  const annotations = listAt(set, ['spec', 'preservedFields', 'annotations']);
  return { preservesSwitch: annotations.includes(SKIP_RECONCILE) };
}

/** The Applications whose ApplicationSet would wipe the switch, by uid. */
export function unpreserved(reads: Reads, targets: readonly Target[]): Map<string, Problem> {
  const problems = new Map<string, Problem>();
  for (const { object, kind } of targets) {
    const owner = kind.how === ARGO_CD && !isOn(object, ARGO_CD) ? controllerOf(object) : undefined;
    if (!owner || kindText(kindOf(owner)) !== 'ApplicationSet.argoproj.io') continue;
    const key = { namespace: object.metadata.namespace, name: owner.name };
    const set = reads.attempt(() => reads.get(view(kindOf(owner), generatorOf), key));
    if (set instanceof Unavailable) {
      problems.set(object.metadata.uid, { reason: set.reason, message: set.message });
    } else if (set && !set.preservesSwitch) {
      const message = `The ApplicationSet ${owner.name} does not preserve the switch, so may undo a pause. Give it spec.preservedFields: {annotations: [${SKIP_RECONCILE}, ${RECORD_ANNOTATION}], labels: [${HELD_LABEL}]}`;
      problems.set(object.metadata.uid, { reason: 'NotPreserved', message });
    }
  }
  return problems;
}
