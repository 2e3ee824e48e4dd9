// `plan -f`: what a check that is only in a file would do to the cluster's nodes now.
import {
  command,
  compileSelector,
  inField,
  kindOf,
  externalKind,
  nameOf,
  type Reads,
} from '@deckhands/kit';
import { NodeHealthCheck, type Check } from '../api/check.ts';
import { isNodeActionTemplate, NodeActionTemplate } from '../api/node-action.ts';
import { decide } from '../decide/decide.ts';
import type { History } from '../decide/decision.ts';
import { observe } from '../observe/observe.ts';
import { policyOf, type Policy, type Step } from '../observe/policy.ts';
import { withTemplates } from '../observe/templates.ts';
import { isTemplateKind, templateFields, type Template } from '../observe/views.ts';
import { LEASE_NAMESPACE } from './flags.ts';
import { previewOf, printPreviews, type Preview } from './preview.ts';

const NO_HISTORY: History = { periods: new Map(), storm: { phase: 'none' }, backoffs: new Map() };

/** Judges the checks in some files, with the templates beside them or in the cluster. */
export const plan = command({
  description: 'Say what a check that is not applied would do.',
  flags: {
    filename: {
      value: 'FILE',
      short: 'f',
      repeatable: true,
      description: 'Checks, and any templates that are not applied either. - is standard input.',
    },
    'lease-namespace': LEASE_NAMESPACE,
  },
  async run(ctx) {
    const objects = await ctx.readObjects(ctx.flags.filename);
    const policies = objects
      .filter(({ kind }) => kind === NodeHealthCheck.kind)
      .map((object) => previewPolicy(ctx.asKind(NodeHealthCheck, object)));
    if (policies.length === 0)
      throw new Error(`There is no NodeHealthCheck in ${ctx.flags.filename.join(', ')}`);
    const templates = objects
      .filter((object) => isTemplateKind(object))
      .map((object) => {
        const scope = object.metadata.namespace ? 'Namespaced' : 'Cluster';
        const other = externalKind({ ...kindOf(object), scope });
        return isNodeActionTemplate(object)
          ? ctx.asKind(NodeActionTemplate, object)
          : ctx.asKind(other, object);
      })
      .map((template) => ({ ...template, ...templateFields(template) }));
    const leaseNamespace = ctx.flags['lease-namespace'];
    const cluster = await ctx.connect();
    const checks = await cluster.observe(
      (reads) =>
        Promise.all(policies.map((policy) => judge(reads, policy, templates, leaseNamespace))),
      { watch: 'all' },
    );
    return { ok: checks.every(({ problems }) => problems.length === 0), result: { checks } };
  },
  print: ({ checks }) => printPreviews(checks),
});

/** The question is what it would do if it were free to act, so `observe-only` is set aside. */
function previewPolicy(check: Check): Policy {
  return inField(nameOf(check), () => {
    const policy = policyOf(check);
    if (policy.problem) throw new Error(policy.problem.message);
    if (!compileSelector(policy.selector).text) throw new Error('spec: selector must not be empty');
    return { ...policy, isPreview: true, isObserveOnly: false };
  });
}

async function judge(
  reads: Reads,
  given: Policy,
  inFiles: readonly Template[],
  leaseNamespace: string,
): Promise<Preview> {
  const { problem, templates } = await withTemplates(reads, given, inFiles);
  // A template that is missing is reported, and the nodes are judged as they will be once it is there.
  const policy = { ...given, templates: problem ? given.steps.map(standInFor) : templates };
  const settings = { leaseNamespace, nhcNamespace: undefined, serverTimeoutMs: 0 };
  const observed = await observe(reads, policy, settings, { kindsInUse: [], pendingCreates: [] });
  return previewOf(decide(observed, NO_HISTORY, Date.now()), problem);
}

function standInFor({ template: { apiVersion, kind, name, namespace } }: Step): Template {
  const template = { apiVersion, kind, metadata: { name, namespace, uid: '' } };
  return { ...template, body: {}, generatesNames: false };
}
