import { kindOf, nameOf, Unavailable, view, type Context } from '@deckhands/kit';
import type { TemplateReference } from './api.ts';
import type { Problem } from './pass.ts';
import type { Policy } from './policy.ts';
import { flawIn } from './templates.ts';
import { isTemplateKind, remediationKind, templateFields, type Template } from './views.ts';

/** How often a template that may not be watched is read. */
const POLL_MS = 15_000;

/** One template for each step, or why the check must be disabled. */
export async function readTemplates(
  ctx: Context<string>,
  { steps, flaw }: Policy,
): Promise<Template[] | Problem> {
  if (flaw) return invalidSpec(flaw);
  const templates: Template[] = [];
  for (const step of steps) {
    const found = await ctx.attempt(() => readTemplate(ctx, step.template));
    if (found instanceof Unavailable) return unreadable(found);
    if ('reason' in found) return found;
    templates.push(found);
  }
  const fault = templates.map((template) => flawIn(template, templates)).find(Boolean);
  return fault ? invalid(fault) : templates;
}

/** The problem of a check whose own spec is at fault. */
export function invalidSpec(message: string): Problem {
  return { reason: 'InvalidSpec', message };
}

async function readTemplate(
  ctx: Context<string>,
  reference: TemplateReference,
): Promise<Template | Problem> {
  const kind = kindOf(reference);
  const name = nameOf({ ...reference, metadata: reference });
  if (!isTemplateKind(reference)) {
    return invalid(`${name} is not a remediator's: its kind must be custom, and end in Template`);
  }
  if (ctx.resource(kind).namespaced && !reference.namespace) {
    return invalid(`${name} is namespaced, so the reference to it needs a namespace`);
  }
  const Templates = view(kind, templateFields);
  let template = ctx.attempt(() => ctx.get(Templates, reference));
  if (template instanceof Unavailable) {
    if (template.reason !== 'Forbidden') throw template;
    // NHC asks remediators for no right to their templates but get.
    ctx.requeueAfter(POLL_MS);
    template = await ctx.live.get(Templates, reference);
  }
  if (!template) return notFound(`${name} does not exist`);
  // This throws if the kind that the template makes is not installed.
  ctx.resource(remediationKind(reference));
  return template;
}

/** A template that cannot be read may well exist, so that has a reason of its own. */
function unreadable({ reason, message }: Unavailable): Problem {
  const isAbsent = reason === 'NotInstalled' || reason === 'VersionNotServed';
  return isAbsent ? notFound(message) : { reason: 'RemediationTemplateUnreadable', message };
}

function notFound(message: string): Problem {
  return { reason: 'RemediationTemplateNotFound', message };
}

function invalid(message: string): Problem {
  return { reason: 'RemediationTemplateInvalid', message };
}
