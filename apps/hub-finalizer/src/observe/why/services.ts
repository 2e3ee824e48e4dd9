// Finds the aggregated APIs and webhooks that a deletion needs and that do not answer.
import {
  compileSelector,
  conditionsOf,
  externalKind,
  getCondition,
  labelSelector,
  Unavailable,
  type KubeObject,
} from '@deckhands/kit';
import {
  APIService,
  CustomResourceDefinition,
  Namespace,
  Service,
  ValidatingWebhookConfiguration,
} from '@deckhands/kit/kinds';
import { keyText } from '@deckhands/kit/internal';
import type { DeadService } from './deletion.ts';
import { resourceOf, type Served, type Survey } from './survey.ts';

type Webhook = NonNullable<ValidatingWebhookConfiguration['webhooks']>[number];
type Address = Webhook['clientConfig']['service'];

const MutatingWebhookConfiguration = externalKind<{ webhooks?: Webhook[] }>({
  ...ValidatingWebhookConfiguration,
  kind: 'MutatingWebhookConfiguration',
  plural: 'mutatingwebhookconfigurations',
});
const EndpointSlice = externalKind<{ endpoints?: { conditions?: { ready?: boolean } }[] | null }>({
  group: 'discovery.k8s.io',
  version: 'v1',
  kind: 'EndpointSlice',
  scope: 'Namespaced',
});

/** The namespace controller finishes nothing while the kinds of any API are unknown. */
export function deadApis(survey: Survey): Promise<DeadService[]> {
  return Promise.all(
    survey.stale.map(async (apiVersion): Promise<DeadService> => {
      const name = apiVersion.split('/').toReversed().join('.');
      const dead = { type: 'APIService', name, registration: `apiservice/${name}` } as const;
      const found = await survey.get(APIService, { name });
      if (!found || found instanceof Unavailable) return { ...dead, message: 'it does not answer' };
      const { name: service, namespace } = found.spec?.service ?? {};
      const available = getCondition(conditionsOf(found), 'Available');
      return {
        ...dead,
        service: service && keyText({ namespace, name: service }),
        message: (available?.status !== 'True' && available?.message) || 'it does not answer',
      };
    }),
  );
}

/** The webhooks that must admit an object's deletion, or the removal of its finalizers, and cannot. */
export async function deadWebhooks(
  survey: Survey,
  object: KubeObject,
  kind: Served,
): Promise<DeadService[]> {
  const { deletionTimestamp, finalizers } = object.metadata;
  const operation = deletionTimestamp && finalizers ? 'UPDATE' : 'DELETE';
  const dead = [];
  for (const { webhook, registration } of await survey.once(webhooks)) {
    if (!intercepts(webhook, kind, operation) || !(await selects(survey, webhook, object)))
      continue;
    dead.push(await ifDead(survey, webhook.name, registration, webhook.clientConfig.service));
  }
  return dead.flat();
}

/** The webhooks that a controller's error names. One that is called by URL shows in no other way. */
export async function webhooksBlamedIn(survey: Survey, message: string): Promise<DeadService[]> {
  return (await survey.once(webhooks))
    .filter(({ webhook }) => message.includes(`failed calling webhook "${webhook.name}"`))
    .map(({ webhook: { name, clientConfig }, registration }) => ({
      type: 'Webhook',
      name,
      registration,
      service: clientConfig.service && keyText(clientConfig.service),
      message: 'calls to it fail',
    }));
}

/** A kind's conversion webhook, if that is dead. No object of the kind can be listed then. */
export async function deadConversion(survey: Survey, kind: Served): Promise<DeadService[]> {
  const name = resourceOf(kind);
  const crd = await survey.get(CustomResourceDefinition, { name });
  if (crd instanceof Unavailable) return [];
  const service = crd?.spec.conversion?.webhook?.clientConfig?.service;
  return ifDead(survey, `conversion of ${name}`, `crd/${name}`, service);
}

async function webhooks(survey: Survey): Promise<{ webhook: Webhook; registration: string }[]> {
  const lists = await Promise.all([
    survey.list(MutatingWebhookConfiguration),
    survey.list(ValidatingWebhookConfiguration),
  ]);
  return lists
    .flatMap((list) => list ?? [])
    .flatMap(({ kind, metadata, webhooks: each = [] }) =>
      each.map((webhook) => ({ webhook, registration: `${kind.toLowerCase()}/${metadata.name}` })),
    )
    .filter(({ webhook }) => webhook.failurePolicy !== 'Ignore');
}

function intercepts({ rules = [] }: Webhook, kind: Served, operation: string): boolean {
  const has = (list: string[] = [], item: string): boolean =>
    list.some((each) => [item, '*', '*/*'].includes(each));
  return rules.some(
    ({ apiGroups, resources, operations, scope }) =>
      has(apiGroups, kind.group) &&
      has(resources, kind.plural) &&
      has(operations, operation) &&
      has([scope ?? '*'], kind.namespaced ? 'Namespaced' : 'Cluster'),
  );
}

async function selects(survey: Survey, webhook: Webhook, object: KubeObject): Promise<boolean> {
  const matches = (selector: unknown, { metadata }: KubeObject): boolean =>
    compileSelector(labelSelector.optional().parse(selector)).matches(metadata.labels);
  if (!matches(webhook.objectSelector, object)) return false;
  const { namespace: name } = object.metadata;
  if (!name) return object.kind !== 'Namespace' || matches(webhook.namespaceSelector, object);
  const namespace = await survey.get(Namespace, { name });
  return (
    !namespace || namespace instanceof Unavailable || matches(webhook.namespaceSelector, namespace)
  );
}

async function ifDead(
  survey: Survey,
  name: string,
  registration: string,
  address: Address,
): Promise<DeadService[]> {
  const message = address && (await whyDead(survey, address));
  return message
    ? [{ type: 'Webhook', name, registration, service: keyText(address), message }]
    : [];
}

async function whyDead(survey: Survey, address: NonNullable<Address>): Promise<string | undefined> {
  const { name, namespace } = address;
  const service = await survey.get(Service, { name, namespace });
  if (!service) return `its Service ${keyText(address)} does not exist`;
  if (service instanceof Unavailable || service.spec?.type === 'ExternalName') return undefined;
  const selector = { matchLabels: { 'kubernetes.io/service-name': name } };
  const slices = await survey.list(EndpointSlice, { namespace, selector });
  const endpoints = slices?.flatMap((slice) => slice.endpoints ?? []);
  if (!endpoints || endpoints.some(({ conditions }) => conditions?.ready !== false))
    return undefined;
  return `its Service ${keyText(address)} has no ready endpoint`;
}
