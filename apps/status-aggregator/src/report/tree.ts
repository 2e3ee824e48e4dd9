// What `plan` prints for an aggregate.
import { ensure, kindOf, kindText } from '@deckhands/kit';
import type { Aggregate, SourceStatus } from '../api/kinds.ts';
import type { SourceSpec } from '../api/source.ts';
import type { Decision } from '../decide/decision.ts';

interface Branch {
  readonly text: string;
  readonly branches?: readonly Branch[];
}

/** The conditions, under them each source, and under that its problems and their culprits. */
export function tree({ suspend, sources }: Aggregate['spec'], decision: Decision): string[] {
  if (suspend) return ['Suspended, so no source is read.'];
  const summary = decision.conditions.map(({ type, status }) => `${type}=${status}`).join(' ');
  const branches = sources.map((source, index) => sourceBranch(source, decision.sources?.[index]));
  return [summary, ...draw(branches)];
}

function sourceBranch(source: SourceSpec, sourceStatus: SourceStatus | undefined): Branch {
  const { matched, available, problems = [] } = sourceStatus ?? {};
  const unread = source.disabled ? 'disabled' : 'not read';
  const count = matched === undefined ? unread : `${available} of ${matched} available`;
  // One culprit usually bears on several conditions, and need be named only once.
  const effectsByMessage = new Map<string, string[]>();
  for (const { type, status, reason, state, message } of problems) {
    const effect = `${type}=${status} ${reason}${state === 'Active' ? '' : ` (${state})`}`;
    ensure(effectsByMessage, message, () => []).push(effect);
  }
  return {
    text: `${source.name} (${kindText(kindOf(source))}, ${source.impact}): ${count}`,
    branches: [...effectsByMessage].map(([message, effects]) => ({
      text: effects.join(', '),
      branches: message.split('; ').map((text) => ({ text })),
    })),
  };
}

function draw(siblings: readonly Branch[]): string[] {
  return siblings.flatMap(({ text, branches = [] }, index) => {
    const [fork, trunk] = index === siblings.length - 1 ? ['└─', '   '] : ['├─', '│  '];
    return [`${fork} ${text}`, ...draw(branches).map((line) => trunk + line)];
  });
}
