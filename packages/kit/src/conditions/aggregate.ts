import type { ConditionStatus } from '../api/condition.ts';
import { textAt } from '../api/json.ts';
import { compareText, messageOf } from '../api/text.ts';
import { findingsOf, type Inertia } from './aggregate-inertia.ts';
import {
  ASPECTS,
  commonReason,
  happyStatus,
  joinLines,
  type Aspect,
  type Finding,
  type AspectProblem,
} from './aggregate-problem.ts';
import { AS_EXPECTED, getCondition, type Conditions } from './list.ts';

/** An object that helps to explain a status, as OpenShift's ClusterOperator lists them. */
export interface RelatedObject {
  readonly group: string;
  readonly resource: string;
  readonly namespace?: string | undefined;
  readonly name: string;
}

/** What a handler has to say. Nothing at all means that it is well. */
export interface HealthReport {
  readonly problems?: readonly AspectProblem[];
  readonly relatedObjects?: readonly RelatedObject[];
}

/** One named part of a whole. */
export interface HealthHandler {
  readonly name: string;
  /** The conditions that it can change. Its other problems are only listed. Default: all. */
  readonly affects?: readonly Aspect[];
  /** If it throws, what it affects is Unknown, with the error's `reason` if that has one. */
  check(this: void): HealthReport;
}

/** How to aggregate. */
export interface AggregateOptions {
  readonly now: Date;
  readonly inertia?: Inertia;
  /** The last result, or what was stored of it. Without it, every clock starts now. */
  readonly previous?: {
    readonly conditions: Conditions;
    readonly findings: ReadonlyMap<string, readonly Finding[]>;
  };
  /** What a condition says when it is well. Default: `AsExpected`, "All is well". */
  readonly happy?: { readonly [Type in Aspect]?: Pick<AspectProblem, 'reason' | 'message'> };
}

/** A condition to set. */
export interface AggregatedCondition {
  readonly type: 'Ready' | Aspect;
  readonly status: ConditionStatus;
  readonly reason: string;
  readonly message: string;
}

/** The status of the whole. */
export interface Aggregation {
  /** `Ready`, then each of {@link ASPECTS}. */
  readonly conditions: AggregatedCondition[];
  /** By handler. Store them, and inertia survives a restart. */
  readonly findings: Map<string, Finding[]>;
  /** Sorted, without repeats, and at most 100. */
  readonly relatedObjects: RelatedObject[];
  /** When the result will change even if no handler's report does. */
  readonly recheckAt: number | undefined;
}

const MAX_RELATED_OBJECTS = 100;
const MAX_MESSAGE_BYTES = 2048;
const ALL_IS_WELL = { reason: AS_EXPECTED, message: 'All is well' };
const NO_DATA = { status: 'Unknown', reason: 'NoData', message: 'Nothing is checked' } as const;

/**
 * Makes one status of handlers that report only what is wrong. A problem outranks Unknown, and
 * Unknown outranks well, in any order. `Ready` means Available, not Degraded and not Progressing,
 * and does not wait for inertia to turn False.
 */
export function aggregate(
  handlers: readonly HealthHandler[],
  { now, inertia = {}, previous, happy = {} }: AggregateOptions,
): Aggregation {
  const wasAvailable = getCondition(previous?.conditions, 'Available')?.status === 'True';
  const findings = new Map<string, Finding[]>();
  const related: RelatedObject[] = [];
  let recheckAt: number | undefined;
  const onDeadline = (time: number): void => void (recheckAt = Math.min(recheckAt ?? time, time));

  for (const handler of handlers.toSorted((a, b) => compareText(a.name, b.name))) {
    const { name, affects = ASPECTS } = handler;
    if (findings.has(name)) throw new Error(`Two handlers are named "${name}"`);
    const { problems = [], relatedObjects = [], isComplete } = run(handler);
    const past = { previous: previous?.findings.get(name) ?? [], wasAvailable };
    const timeline = { ...past, now, inertia, affects, onDeadline };
    findings.set(name, findingsOf(problems, isComplete, timeline));
    for (const object of relatedObjects) related.push(object);
  }

  const named = [...findings].flatMap(([name, own]) =>
    own.map((finding) => {
      const note = finding.state === 'Recovering' ? ' (recovering)' : '';
      return { ...finding, message: `${name}${note}: ${finding.message}` };
    }),
  );
  const conditions = [
    ready(named),
    ...ASPECTS.map((type) => aspect(type, named, happy[type] ?? ALL_IS_WELL)),
  ].map((condition) => (handlers.length > 0 ? condition : { ...condition, ...NO_DATA }));
  return { conditions, findings, relatedObjects: tidy(related), recheckAt };
}

function run({ check }: HealthHandler): HealthReport & { isComplete: boolean } {
  try {
    return { ...check(), isComplete: true };
  } catch (error) {
    const reason = textAt(error, ['reason']) || 'CheckFailed';
    // A cache that is still filling has given no answer, so the run must start again.
    if (reason === 'NotSynced') throw error;
    const failure = { unknown: true, reason, message: messageOf(error) };
    return { problems: ASPECTS.map((type) => ({ type, ...failure })), isComplete: false };
  }
}

function counts({ state }: Finding): boolean {
  return state === 'Active' || state === 'Recovering';
}

function aspect(
  type: Aspect,
  findings: readonly Finding[],
  happy: Pick<AspectProblem, 'reason' | 'message'>,
): AggregatedCondition {
  const own = findings.filter((finding) => finding.type === type);
  const worst = worstOf(own.filter(counts), ({ status }) => Number(status === 'Unknown'));
  if (worst) return { type, ...worst };
  const pending = own.filter(({ state }) => state === 'Pending').map(({ message }) => message);
  const message =
    pending.length > 0 ? `Pending: ${joinLines(pending, MAX_MESSAGE_BYTES)}` : happy.message;
  return { type, status: happyStatus(type), reason: happy.reason, message };
}

function ready(findings: readonly Finding[]): AggregatedCondition {
  const relevant = findings.filter(
    (finding) => finding.type !== 'Upgradeable' && (counts(finding) || finding.state === 'Pending'),
  );
  const worst = worstOf(relevant, (finding) => {
    if (finding.status === 'Unknown') return 4;
    if (finding.type === 'Available') return 0;
    if (finding.type === 'Progressing') return 2;
    // Until it has lasted, a rollout is the better explanation.
    return counts(finding) ? 1 : 3;
  });
  if (!worst) return { type: 'Ready', status: 'True', ...ALL_IS_WELL };
  return { type: 'Ready', ...worst, status: worst.status === 'Unknown' ? 'Unknown' : 'False' };
}

/** The status and reason of the findings that rank lowest, and the messages of all. */
function worstOf(
  findings: readonly Finding[],
  rank: (finding: Finding) => number,
): Omit<AggregatedCondition, 'type'> | undefined {
  const sorted = findings.toSorted((a, b) => rank(a) - rank(b));
  const [worst] = sorted;
  if (!worst) return undefined;
  const lines = sorted.map(({ message }) => message);
  return {
    status: worst.status,
    reason: commonReason(sorted.filter((finding) => rank(finding) === rank(worst))),
    message: joinLines(lines, MAX_MESSAGE_BYTES),
  };
}

function tidy(objects: readonly RelatedObject[]): RelatedObject[] {
  const byKey = new Map(
    objects.map((object) => {
      const { group, resource, namespace = '', name } = object;
      return [`${group} ${resource} ${namespace} ${name}`, object];
    }),
  );
  return [...byKey]
    .toSorted(([a], [b]) => compareText(a, b))
    .slice(0, MAX_RELATED_OBJECTS)
    .map(([, object]) => object);
}
