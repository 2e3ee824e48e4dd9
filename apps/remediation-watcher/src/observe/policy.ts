// A check's spec, validated and in the units that decisions use.
import {
  compileSelector,
  entry,
  inField,
  kindOf,
  nameOf,
  parse,
  parseDuration,
  type Frozen,
  type LabelSelector,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import {
  BROKEN_RULE,
  checkSpec,
  MACHINE_DELETION_TEMPLATE,
  nodeAmount,
  type Check,
  type TemplateReference,
} from '../api/check.ts';
import { MAX_IN_FLIGHT, OBSERVE_ONLY } from '../api/names.ts';
import type { Problem } from '../api/reasons.ts';
import { remediationKind, type Remediation, type Template } from './views.ts';

/** One template to try, and how long it runs. */
export interface Step {
  readonly template: TemplateReference;
  /** From its object's creation until it times out. */
  readonly timeoutMs: number;
  /** How much time each renewal of the node's lease gives it. */
  readonly termMs: number;
  /** Whether `Succeeded=False` ends it early. */
  readonly endsOnFailure: boolean;
}

/** A check's rules. */
export interface Policy {
  readonly check: string;
  readonly selector: LabelSelector;
  readonly unhealthy: readonly { type: string; status: string; durationMs: number }[];
  readonly threshold: { field: 'minHealthy' | 'maxUnhealthy'; amount: number | string };
  readonly steps: readonly Step[];
  readonly pauseRequests: readonly string[];
  readonly healthyDelayMs: number;
  readonly stormCooldownMs: number | undefined;
  readonly maxInFlight: number | string | undefined;
  readonly isObserveOnly: boolean;
  /** The check is only in a file, so neither its CRD nor its remediators' need be installed. */
  readonly isPreview?: boolean;
  /** One for each step, once they have been read, unless there is a problem. */
  readonly templates: readonly Template[];
  /** The operator may not watch one of them, so no change to it will be announced. */
  readonly hasUnwatchedTemplate?: boolean;
  /** What is wrong with it. It then starts nothing, but still looks after what is running. */
  readonly problem: Problem | undefined;
}

/** The timing of a lone `remediationTemplate`, which ends when its lease is overdue. */
export const LONE_TIMING = { timeoutMs: 1_800_000, termMs: 600_000, endsOnFailure: false };

/** A year. A Lease's duration is 32 bits of seconds, which a timeout could overflow. */
const LONGEST_TERM_MS = 365 * 24 * 3_600_000;

/** Reads a check, whichever CRD stored it. Throws if no sense can be made of a field. */
export function policyOf({
  metadata,
  spec: stored,
}: Frozen<Pick<Check, 'metadata'>> & Pick<Check, 'spec'>): Policy {
  const spec = parse(checkSpec, stored ?? {}, 'spec');
  const { selector = {}, minHealthy, maxUnhealthy, remediationTemplate: lone } = spec;
  const ladder = (spec.escalatingRemediations ?? []).toSorted((a, b) => a.order - b.order);
  const steps: Step[] = lone
    ? [{ template: lone, ...LONE_TIMING }]
    : ladder.map(({ remediationTemplate: template, timeout }) => {
        const timeoutMs = durationIn('escalatingRemediations.timeout', timeout);
        return {
          template,
          timeoutMs,
          termMs: Math.min(timeoutMs, LONGEST_TERM_MS),
          endsOnFailure: true,
        };
      });
  const templates = steps.map(({ template }) => template);
  const amount = minHealthy ?? maxUnhealthy ?? 0;
  const field = minHealthy === undefined ? 'maxUnhealthy' : 'minHealthy';

  const rules = {
    threshold: (minHealthy === undefined) !== (maxUnhealthy === undefined),
    templates: !lone !== (ladder.length === 0),
    deletion:
      field === 'minHealthy' || templates.every(({ kind }) => kind !== MACHINE_DELETION_TEMPLATE),
    order: areDistinct(ladder.map(({ order }) => order)),
    repeat: areDistinct(templates.map((each) => nameOf({ ...each, metadata: each }))),
    timeout: steps.every(({ timeoutMs }) => timeoutMs >= 60_000),
  } satisfies Record<keyof typeof BROKEN_RULE, boolean>;
  const broken = Object.entries(BROKEN_RULE)
    .filter(([rule]) => !entry(rules, rule))
    .map(([, message]) => `spec: ${message}`);
  const cap = nodeAmount.optional().safeParse(entry(metadata.annotations, MAX_IN_FLIGHT));
  if (cap.error) broken.push(`${MAX_IN_FLIGHT} must be a number, or a percentage up to 100%`);
  // Whoever wrote `yes` meant a trial, and must not get the real thing.
  const observeOnly = entry(metadata.annotations, OBSERVE_ONLY) ?? 'false';
  if (!['true', 'false'].includes(observeOnly))
    broken.push(`${OBSERVE_ONLY} must be "true" or "false"`);

  inField('spec.selector', () => compileSelector(selector));
  const cooldown = spec.stormCooldownDuration;
  return {
    check: metadata.name,
    selector,
    unhealthy: spec.unhealthyConditions.map(({ type, status, duration }) => ({
      type,
      status,
      durationMs: durationIn('unhealthyConditions.duration', duration),
    })),
    threshold: { field, amount: unquoted(amount) },
    steps,
    pauseRequests: spec.pauseRequests ?? [],
    healthyDelayMs: durationIn('healthyDelay', spec.healthyDelay ?? '0'),
    stormCooldownMs:
      cooldown === undefined ? undefined : durationIn('stormCooldownDuration', cooldown),
    maxInFlight: cap.data === undefined ? undefined : unquoted(cap.data),
    isObserveOnly: observeOnly !== 'false',
    templates: [],
    problem: broken.length > 0 ? { reason: 'InvalidSpec', message: broken.join('; ') } : undefined,
  };
}

/** The rule by which a node's condition is unhealthy, if there is one. */
export function ruleFor(
  { type, status }: { type: string; status: string },
  { unhealthy }: Policy,
): Policy['unhealthy'][number] | undefined {
  for (const rule of unhealthy) if (rule.status === status && rule.type === type) return rule;
  return undefined;
}

/** The index of the step that an object was made for, or -1. */
export function stepOf(object: Remediation, steps: readonly Step[]): number {
  const { namespace } = object.metadata;
  return steps.findIndex(
    ({ template }) =>
      (object.template ?? template.name) === template.name &&
      (namespace === undefined || namespace === template.namespace) &&
      kindText(kindOf(object)) === kindText(remediationKind(template)),
  );
}

function durationIn(field: string, text: string): number {
  return inField(`spec.${field}`, () => parseDuration(text));
}

function areDistinct(values: readonly unknown[]): boolean {
  return new Set(values).size === values.length;
}

function unquoted(amount: number | string): number | string {
  return String(amount).endsWith('%') ? amount : Number(amount);
}
