// A decision, as `plan -f` shows it.
import { nameOf, timestamp, type Block } from '@deckhands/kit';
import type { Problem, WaitReason } from '../api/reasons.ts';
import type { Decision, NodeDecision } from '../decide/decision.ts';

/** What a check would do now. */
export interface Preview {
  readonly name: string;
  readonly observedNodes: number;
  readonly healthyNodes: number;
  readonly minHealthy: number;
  /** What would keep it from being `Ready`. */
  readonly problems: readonly Problem[];
  /** Those that are not healthy. */
  readonly nodes: readonly NodePreview[];
}

interface NodePreview {
  readonly name: string;
  /** The unhealthy condition that it matches, such as `Ready=False`. */
  readonly condition: string | undefined;
  readonly verdict: 'Remediate' | 'Wait' | 'Pending' | 'InFlight';
  /** With `Remediate`, the name of the step's template. */
  readonly template?: string;
  /** With `Wait`, what for. */
  readonly reason?: WaitReason;
  /** With `Pending`, when it would count as unhealthy. */
  readonly dueAt?: string;
  readonly message: string;
}

/** Sums up a decision, and what is wrong with the check's templates. */
export function previewOf(decision: Decision, ofTemplates: Problem | undefined): Preview {
  const { policy, nodes, disabled, unanswered } = decision.observed;
  const unread: Problem | undefined = unanswered
    ? { reason: 'SafetyCheckUnanswered', message: unanswered }
    : undefined;
  return {
    name: policy.check,
    observedNodes: nodes.length,
    healthyNodes: decision.healthy,
    minHealthy: decision.minimum,
    problems: [ofTemplates, disabled, unread, decision.futility].filter(
      (each) => each !== undefined,
    ),
    nodes: decision.byNode.flatMap((decided) => nodePreview(decided) ?? []),
  };
}

function nodePreview({
  target: { name, period, progress },
  actions,
  wait,
}: NodeDecision): NodePreview | undefined {
  const node = { name, condition: period?.states[0]?.name };
  const start = actions.find((action) => action.type === 'start');
  if (start) {
    const message = `it would get a remediation from ${nameOf(start.template)}`;
    return { ...node, verdict: 'Remediate', template: start.template.metadata.name, message };
  }
  if (wait) return { ...node, verdict: 'Wait', reason: wait.reason, message: wait.why };
  if (progress)
    return { ...node, verdict: 'InFlight', message: `it has ${nameOf(progress.current)}` };
  const dueAt = period && timestamp(period.dueAt);
  return dueAt
    ? { ...node, verdict: 'Pending', dueAt, message: `it counts as unhealthy at ${dueAt}` }
    : undefined;
}

const TONES = { Remediate: 'bad', Wait: 'warning', Pending: 'quiet', InFlight: 'warning' } as const;

/** Previews, for people. */
export function printPreviews(previews: readonly Preview[]): Block[] {
  return previews.flatMap(
    ({ name, observedNodes, healthyNodes, minHealthy, problems, nodes }): Block[] => {
      const rows = nodes.map(({ name: node, condition = '-', verdict, message }) => [
        node,
        condition,
        { text: verdict, tone: TONES[verdict] },
        message,
      ]);
      return [
        `NodeHealthCheck ${name}: ${healthyNodes} of ${observedNodes} nodes are healthy, and ${minHealthy} must be.`,
        ...problems.map(
          ({ reason, message }) => ({ text: `${reason}: ${message}`, tone: 'bad' }) as const,
        ),
        rows[0]
          ? { columns: ['NODE', 'CONDITION', 'VERDICT', 'DETAILS'], rows }
          : 'No node would be remediated.',
      ];
    },
  );
}
