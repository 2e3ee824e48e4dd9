// Reads the target of a guard that names a Helm release.
import { Unavailable, type Reads } from '@deckhands/kit';
import type { Guard } from '../../api/guard.ts';
import type { Problem } from '../../api/reasons.ts';
import { denyLabels } from '../marks.ts';
import type { Target, Targets } from '../observed.ts';
import { bindingsOf, storedBindings, wantedBindings, type Bindings } from './bindings.ts';
import { lackOfCrds, readRelease, releaseCalled, type Release } from './release.ts';

/** A release that cannot be read keeps the bindings that it has. */
export async function findRelease(
  reads: Reads,
  guard: Guard,
  invalid: Problem | undefined,
): Promise<Targets> {
  const { namespace = '', name = '' } = guard.spec.target;
  const stored = await reads.attempt(() => storedBindings(reads, guard));
  if (stored instanceof Unavailable) return { targets: [], problems: [], unreadable: stored };
  const found =
    invalid ??
    (await reads.attempt(async () => {
      const release = await readRelease(reads, { namespace, name });
      return release && { release, wanted: wantedBindings(reads, guard, release) };
    }));

  if (found && 'release' in found) {
    const problem = guard.spec.dependents ? undefined : lackOfCrds(found.release);
    const target = targetFor(guard, found.release, bindingsOf(stored, found.wanted));
    const problems = problem
      ? [{ ...problem, message: `${problem.message}. Name them in spec.dependents` }]
      : [];
    return { targets: [{ ...target, isSelected: true, isUnjudged: !!problem }], problems };
  }
  const marked = targetFor(guard, releaseCalled({ namespace, name }), bindingsOf(stored));
  const left = { ...marked, isSelected: !!found, selectionProblem: found, isUnjudged: true };
  return { targets: stored.length > 0 ? [left] : [], problems: found ? [found] : [] };
}

/** It has the labels that its bindings stand for, so the rules treat it as any other target. */
function targetFor(
  guard: Guard,
  release: Release,
  bindings: Bindings,
): Pick<Target, 'object' | 'bindings'> {
  const { uid } = release.metadata;
  const labels =
    bindings.stored.length > 0 ? denyLabels(guard, bindings.areCurrent ? uid : '') : {};
  return { object: { ...release, metadata: { ...release.metadata, labels } }, bindings };
}
