// What tags say about which cluster a resource belongs to.

/** A resource's tags. */
export type Tags = ReadonlyMap<string, string>;

/** A cluster that a resource is tagged for, and how: usually `owned` or `shared`. */
export type Claim = readonly [cluster: string, how: string];

const CAPA = 'sigs.k8s.io/cluster-api-provider-aws';
/** CAPA and the cloud provider put the cluster's name in the key. */
const KEY_PREFIXES = [`${CAPA}/cluster/`, 'kubernetes.io/cluster/'];
/** The AWS Load Balancer Controller and EKS Auto Mode put it in the value. */
const CONTROLLER_KEYS = ['elbv2.k8s.aws/cluster', 'eks:eks-cluster-name'];

export function tagsFrom(
  list: readonly { Key?: string | undefined; Value?: string | undefined }[] = [],
): Tags {
  return new Map(list.map(({ Key = '', Value = '' }) => [Key, Value]));
}

export function claimsIn(tags: Tags | undefined): Claim[] {
  return [...(tags ?? [])].flatMap(([key, value]): Claim[] => {
    if (CONTROLLER_KEYS.includes(key)) return [[value, 'owned']];
    const prefix = KEY_PREFIXES.find((each) => key.startsWith(each));
    return prefix ? [[key.slice(prefix.length), value]] : [];
  });
}

export function isTagged(
  tags: Tags | undefined,
  cluster: string,
  how: 'owned' | 'shared',
): boolean {
  return claimsIn(tags).some((claim) => claim[0] === cluster && claim[1] === how);
}

/** What CAPA made a resource for, such as `apiserver`. */
export function capaRoleIn(tags: Tags | undefined): string | undefined {
  return tags?.get(`${CAPA}/role`);
}
