// The clusters of this world, and the words of lb-condition's manual.
import {
  conditionsOf,
  entry,
  getCondition,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  kindOf,
  type AnyObject,
  type JsonObject,
  type Key,
  type Manifest,
} from '@deckhands/kit';
import { CLUSTER_NAME_LABEL, MANAGED_BY_ANNOTATION } from '@deckhands/kit/kinds';

export const HEALTHY = 'LoadBalancerHealthy';
export const READY = 'LoadBalancerReady';
export const RELEASED = 'LoadBalancersReleased';
/** Both the label and the finalizer. */
export const OPT_IN = 'deckhands.dev/lb-condition';
export const ESCAPE = 'deckhands.dev/lb-condition-skip-wait';
export const RECORD = 'deckhands.dev/load-balancers-seen';
export const CAPA_FINALIZER = 'awscluster.infrastructure.cluster.x-k8s.io';
/** Another controller's, which keeps an AWSCluster around for its verdict. */
const KEEP = 'example.com/keep';

const namespace = 'default';
export const ACCOUNTS = { right: '111111111111', wrong: '222222222222' };

const apiVersion = 'infrastructure.cluster.x-k8s.io/v1beta2';
export const AWSCluster = kindOf({ apiVersion, kind: 'AWSCluster' });
export const RoleIdentity = kindOf({ apiVersion, kind: 'AWSClusterRoleIdentity' });

/** What stays the same about a cluster, however often it is created. */
export interface Site {
  readonly name: string;
  readonly region: string;
  readonly type: 'classic' | 'nlb';
  readonly isExternal: boolean;
  readonly identity: 'steady' | 'wandering';
}

const region = 'eu-west-1';

/** Users leave it alone, and at the end the operator is locked out of its region. */
export const FORSAKEN: Site = {
  name: 'attic',
  region: 'eu-north-1',
  type: 'classic',
  isExternal: true,
  identity: 'steady',
};

/** Users leave it alone, and it never gets its load balancer. */
export const UNBUILT: Site = { ...FORSAKEN, name: 'plot', region };

export const SITES = [
  { name: 'shop', region, type: 'classic', isExternal: false, identity: 'steady' },
  { name: 'blog', region, type: 'nlb', isExternal: false, identity: 'wandering' },
  { name: 'wiki', region, type: 'classic', isExternal: false, identity: 'steady' },
  { name: 'edge', region, type: 'classic', isExternal: true, identity: 'wandering' },
  { name: 'kiosk', region, type: 'classic', isExternal: true, identity: 'steady' },
  { name: 'depot', region, type: 'nlb', isExternal: true, identity: 'steady' },
] as const;

export const keyOf = ({ name }: Site): Key => ({ namespace, name });

export function awsClusterAt(site: Site): Manifest & JsonObject {
  const { name, type: loadBalancerType, isExternal } = site;
  const spec = {
    region: site.region,
    identityRef: { kind: RoleIdentity.kind, name: site.identity },
    controlPlaneLoadBalancer: { name, loadBalancerType },
  };
  const metadata = {
    namespace,
    name,
    labels: { [CLUSTER_NAME_LABEL]: name, [OPT_IN]: 'true' },
    ...(isExternal && { annotations: { [MANAGED_BY_ANNOTATION]: '' } }),
    finalizers: isExternal ? [KEEP] : [CAPA_FINALIZER, KEEP],
  };
  return { apiVersion, kind: AWSCluster.kind, metadata, spec };
}

export const EXTERNAL_ID = 'external-id-of-the-tenant';

export function identityIn(account: string, name: Site['identity']): Manifest & JsonObject {
  const roleARN = `arn:aws:iam::${account}:role/${name}`;
  const spec = { roleARN, externalID: EXTERNAL_ID, allowedNamespaces: {} };
  return { apiVersion, kind: RoleIdentity.kind, metadata: { name }, spec };
}

export function clusterAt({ name }: Site, paused: boolean): Manifest & JsonObject {
  const type = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster' };
  return { ...type, metadata: { namespace, name }, spec: { paused } };
}

/** The identities and Clusters, as they should be. */
export const SURROUNDINGS = [
  identityIn(ACCOUNTS.right, 'steady'),
  identityIn(ACCOUNTS.right, 'wandering'),
  ...SITES.map((site) => clusterAt(site, false)),
];

export const isLabelled = ({ metadata }: AnyObject): boolean =>
  entry(metadata.labels, OPT_IN) === 'true';

export const isExternal = (object: AnyObject): boolean =>
  hasAnnotation(object, MANAGED_BY_ANNOTATION);

/** Nobody makes a load balancer for a cluster after this. */
export const hasCapaFinished = (object: AnyObject): boolean =>
  isTerminating(object) && !hasFinalizer(object, CAPA_FINALIZER);

/** Whether the user has waived the wait. */
export const isExcused = (object: AnyObject): boolean =>
  !isLabelled(object) || (isTerminating(object) && hasAnnotation(object, ESCAPE));

/** `True`, or else the condition's reason, as it also is for a True that is `Degraded`. */
export function saidBy(object: AnyObject | undefined, type: string): string | undefined {
  const condition = getCondition(conditionsOf(object), type);
  return condition?.status === 'True' && condition.reason !== 'Degraded'
    ? 'True'
    : condition?.reason;
}
