// Reads a check's templates, and tells whether they can be used.
import { kindOf, nameOf, Unavailable, view, type Reads } from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { Check, TemplateReference } from '../api/check.ts';
import { isNodeActionTemplate } from '../api/node-action.ts';
import type { Problem } from '../api/reasons.ts';
import { policyOf, type Policy } from './policy.ts';
import { isTemplateKind, remediationKind, templateFields, type Template } from './views.ts';

/** A check's policy, with one template for each step, or else with the problem that disables it. */
export async function readPolicy(reads: Reads, check: Check): Promise<Policy> {
  const policy = policyOf(check);
  return policy.problem ? policy : withTemplates(reads, policy);
}

/** A valid policy with its templates, which are taken from `inFiles` if they are there. */
export async function withTemplates(
  reads: Reads,
  policy: Policy,
  inFiles: readonly Template[] = [],
): Promise<Policy> {
  const hasUnwatchedTemplate = policy.steps.some(({ template }) => isUnwatched(reads, template));
  const templates: Template[] = [];
  for (const { template } of policy.steps) {
    const answer =
      inFiles.find((each) => isNamedBy(template, each)) ??
      (await reads.attempt(() => readTemplate(reads, template)));
    const found = answer instanceof Unavailable ? unreadable(answer, template) : answer;
    if ('reason' in found) return { ...policy, hasUnwatchedTemplate, problem: found };
    templates.push(found);
  }
  const problem = templates.map((template) => problemOf(template, templates)).find(Boolean);
  return { ...policy, hasUnwatchedTemplate, templates, problem };
}

function isNamedBy(
  reference: TemplateReference,
  { apiVersion, kind, metadata }: Template,
): boolean {
  const { name, namespace = reference.namespace } = metadata;
  return (
    nameOf({ apiVersion, kind, metadata: { name, namespace } }) ===
      nameOf({ ...reference, metadata: reference }) && apiVersion === reference.apiVersion
  );
}

async function readTemplate(
  reads: Reads,
  reference: TemplateReference,
): Promise<Template | Problem> {
  const name = nameOf({ ...reference, metadata: reference });
  const mistake = mistakeIn(reads, reference);
  if (mistake) return invalid(`${name} ${mistake}`);
  const from = isUnwatched(reads, reference) ? reads.live : reads;
  const template = await from.get(view(kindOf(reference), templateFields), reference);
  if (!template) return notFound(`${name} does not exist`);
  // This throws if the kind that the template makes is not installed.
  reads.resource(remediationKind(reference));
  return template;
}

function mistakeIn(reads: Reads, reference: TemplateReference): string | false {
  const kind = kindOf(reference);
  if (!isTemplateKind(reference))
    return "is not a remediator's: its kind must be custom, and end in Template";
  const lacksNamespace = reads.resource(kind).namespaced && !reference.namespace;
  return lacksNamespace && 'is namespaced, so the reference to it needs a namespace';
}

/** NHC asks remediators for no right to their templates but get. */
function isUnwatched(reads: Reads, reference: TemplateReference): boolean {
  const Templates = view(kindOf(reference), templateFields);
  const cached = reads.attempt(
    () => mistakeIn(reads, reference) || reads.get(Templates, reference),
  );
  return cached instanceof Unavailable && cached.reason === 'Forbidden';
}

function problemOf(template: Template, all: readonly Template[]): Problem | undefined {
  const { kind, metadata, body, generatesNames } = template;
  const name = nameOf(template);
  if (!body) return invalid(`${name} has no object at spec.template`);
  if (kind === 'Metal3RemediationTemplate' && metadata.namespace !== 'openshift-machine-api') {
    return invalid(`${name} must be in the namespace openshift-machine-api`);
  }
  const ofItsKind = all.filter((other) => kindText(kindOf(other)) === kindText(kindOf(template)));
  return ofItsKind.length > 1 && !generatesNames
    ? invalid(`${name} shares its kind with another step, but does not support multiple templates`)
    : undefined;
}

/** A template that cannot be read may well exist, so that has a reason of its own. */
function unreadable({ reason, message }: Unavailable, template: TemplateReference): Problem {
  const needsPreset = reason === 'Forbidden' && isNodeActionTemplate(template);
  const advice = needsPreset
    ? 'Set rbac.presets.nodeActions=true, or grant what that preset does. '
    : '';
  const isAbsent = reason === 'NotInstalled' || reason === 'VersionNotServed';
  return isAbsent
    ? notFound(message)
    : { reason: 'RemediationTemplateUnreadable', message: advice + message };
}

function notFound(message: string): Problem {
  return { reason: 'RemediationTemplateNotFound', message };
}

function invalid(message: string): Problem {
  return { reason: 'RemediationTemplateInvalid', message };
}
