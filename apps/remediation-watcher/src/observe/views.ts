// What the cache keeps of each kind. Heartbeats change none of it.
import {
  conditionsOf,
  getCondition,
  hasAnnotation,
  kindFields,
  kindOf,
  listAt,
  valueAt,
  view,
  type Frozen,
  type Identity,
  type JsonObject,
  type Kind,
  type KubeObject,
  type Seen,
  type SeenOf,
} from '@deckhands/kit';
import { isRecord, leaseExpiry } from '@deckhands/kit/internal';
import { Lease, Node, ValidatingWebhookConfiguration } from '@deckhands/kit/kinds';
import * as z from 'zod';
import { MAX_STEPS, NodeHealthCheck } from '../api/check.ts';
import * as names from '../api/names.ts';
import { isName, timeIn } from './untrusted.ts';

/** What decisions need of each node. */
export const Nodes = view(Node, ({ metadata, status }) => {
  const { labels = {}, annotations = {} } = metadata;
  const desired = annotations['machineconfiguration.openshift.io/desiredConfig'];
  return {
    conditions: (status?.conditions ?? []).map((condition) => ({
      type: condition.type,
      status: condition.status,
      since: Date.parse(condition.lastTransitionTime ?? '') || undefined,
    })),
    excludeLabel: labels[names.EXCLUDE],
    isControlPlane:
      'node-role.kubernetes.io/control-plane' in labels ||
      'node-role.kubernetes.io/master' in labels,
    isConfirmedHealthy: names.CONFIRMED_HEALTHY in annotations,
    /** OpenShift is giving it a new configuration. */
    isUpdating:
      !!desired && desired !== annotations['machineconfiguration.openshift.io/currentConfig'],
    /** Its OpenShift Machine, as `namespace/name`. */
    machine: annotations['machine.openshift.io/machine'],
  };
});
export type SeenNode = SeenOf<typeof Nodes>;

/** What decisions need of a remediation object. */
interface RemediationFields {
  node: string;
  /** The check that owns it. As in NHC the uid is ignored, so a restored check keeps its objects. */
  check: string | undefined;
  template: string | undefined;
  isControlPlane: boolean;
  createdAt: number;
  timedOutAt: number | undefined;
  healthySince: number | undefined;
  isFlaggedOld: boolean;
  /** Its `Succeeded` condition, if that is True or False. */
  succeeded: boolean | undefined;
  /** It has had no result at all, from its remediator or from a timeout. */
  isAtWork: boolean;
  /** Its remediator may still be acting on it, having neither succeeded nor been stopped. */
  isUnfinished: boolean;
  expectsNodeDeletion: boolean;
}
export type Remediation = Seen<RemediationFields, KubeObject>;

/** Projects a remediation object of any kind. */
export function remediationFields(object: Frozen<KubeObject>): RemediationFields {
  const { name, labels = {}, annotations = {}, ownerReferences = [] } = object.metadata;
  const createdAt = Date.parse(object.metadata.creationTimestamp);
  const statusOf = (type: string): string | undefined =>
    getCondition(conditionsOf(object), type)?.status;
  const succeeded = statusOf('Succeeded') ?? 'Unknown';
  const {
    [names.NODE_NAME]: node,
    [names.TEMPLATE_NAME]: template,
    [names.TIMED_OUT]: timedOut,
  } = annotations;
  return {
    node: isName(node) ? node : name,
    check: ownerReferences.find(
      (owner) =>
        owner.kind === NodeHealthCheck.kind && kindOf(owner).group === NodeHealthCheck.group,
    )?.name,
    template: isName(template) ? template : undefined,
    isControlPlane: names.CONTROL_PLANE in labels,
    createdAt,
    timedOutAt: timedOut === undefined ? undefined : (timeIn(timedOut) ?? createdAt),
    healthySince: timeIn(annotations[names.HEALTHY_SINCE]),
    isFlaggedOld: names.OLD_FLAG in annotations,
    succeeded: succeeded === 'Unknown' ? undefined : succeeded === 'True',
    isAtWork: timedOut === undefined && succeeded === 'Unknown',
    isUnfinished: timedOut === undefined && succeeded !== 'True',
    expectsNodeDeletion: statusOf('PermanentNodeDeletionExpected') === 'True',
  };
}

/** What a remediation object is made from. */
interface TemplateFields {
  /** Its `spec.template`, if that is an object. */
  body: JsonObject | undefined;
  generatesNames: boolean;
}
export type Template = Frozen<TemplateFields> & Identity;

/** Projects a template of any kind. */
export function templateFields(object: Frozen<KubeObject>): TemplateFields {
  const body = valueAt(object, ['spec', 'template']);
  return {
    body: isRecord(body) ? body : undefined,
    generatesNames: hasAnnotation(object, names.MULTIPLE_TEMPLATES),
  };
}

/** The kind of the objects that are made from a template. */
export function remediationKind(template: { apiVersion: string; kind: string }): Kind {
  return kindOf({ apiVersion: template.apiVersion, kind: template.kind.replace(/Template$/, '') });
}

const typeMeta = z.object(kindFields);

/**
 * Whether a reference could be to a remediator's template. Kubernetes' own kinds cannot: a
 * `NodeTemplate` or `PodTemplate` would have every check take nodes or pods for remediations.
 */
export function isTemplateKind(reference: unknown): reference is z.output<typeof typeMeta> {
  const { data } = typeMeta.safeParse(reference);
  if (!data || !/.Template$/.test(data.kind)) return false;
  const { group } = kindOf(data);
  return group.includes('.') && !group.endsWith('.k8s.io');
}

/** Every check, valid or not: the kinds of its templates. */
export const Checks = view(NodeHealthCheck, (check) => ({
  templates: [
    valueAt(check, ['spec']),
    ...listAt(check, ['spec', 'escalatingRemediations']).slice(0, MAX_STEPS),
  ]
    .map((holder) => valueAt(holder, ['remediationTemplate']))
    .filter(isTemplateKind),
}));

/** NHC's leader Leases, in any namespace. */
export const NhcLeaders = view(
  Lease,
  (lease) => ({ holder: lease.spec?.holderIdentity, expiresAt: leaseExpiry(lease) }),
  { name: names.NHC_LEADER_LEASE },
);

/** Webhook configurations, and whether each holds NHC's webhook. */
export const Webhooks = view(ValidatingWebhookConfiguration, ({ webhooks = [] }) => ({
  isNhc: webhooks.some(({ name }) => name === names.NHC_WEBHOOK),
}));
