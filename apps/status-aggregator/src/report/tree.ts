// What `plan` prints for an aggregate.
import { ensure, kindText, treeLines, type Tree } from '@deckhands/kit/internal';
import type { Aggregate, SourceStatus } from '../api/kinds.ts';
import { kindIn, type SourceSpec } from '../api/source.ts';
import type { Decision } from '../decide/decision.ts';

/** The conditions, under them each source, and under that its problems and their culprits. */
export function tree({ suspend, sources }: Aggregate['spec'], decision: Decision): string[] {
  if (suspend) return ['Suspended, so no source is read.'];
  const summary = decision.conditions.map(({ type, status }) => `${type}=${status}`).join(' ');
  const children = sources.map((source, index) => sourceBranch(source, decision.sources?.[index]));
  return treeLines({ label: summary, children });
}

function sourceBranch(source: SourceSpec, sourceStatus: SourceStatus | undefined): Tree {
  const { matched, available, suspended, problems = [] } = sourceStatus ?? {};
  const unread = source.disabled ? 'disabled' : 'not read';
  const count = matched === undefined ? unread : `${available} of ${matched} available`;
  const resting = suspended ? `, ${suspended} suspended` : '';
  // One culprit usually bears on several conditions, and need be named only once.
  const effectsByMessage = new Map<string, string[]>();
  for (const { type, status, reason, state, message } of problems) {
    const effect = `${type}=${status} ${reason}${state === 'Active' ? '' : ` (${state})`}`;
    ensure(effectsByMessage, message, () => []).push(effect);
  }
  const { release } = source;
  const what = release ? `${release.kind} ${release.name}` : kindText(kindIn(source));
  return {
    label: `${source.name} (${what}, ${source.impact}): ${count}${resting}`,
    children: [...effectsByMessage].map(([message, effects]) => ({
      label: effects.join(', '),
      children: message.split('; ').map((label) => ({ label })),
    })),
  };
}
