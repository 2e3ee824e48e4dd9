// The finalizers whose controller, and whose purpose, are common knowledge.

export const API_SERVER = 'kube-apiserver';
export const CONTROLLER_MANAGER = 'kube-controller-manager';

export interface KnownFinalizer {
  readonly pattern: RegExp;
  /** Absent where the name alone does not tell. */
  readonly controller?: string;
  /** What is left behind if somebody removes it by hand. */
  readonly leak: string;
}

const KNOWN: readonly KnownFinalizer[] = [
  {
    pattern: /^kubernetes$/,
    controller: CONTROLLER_MANAGER,
    leak: 'what remains in the namespace stays stored, and comes back with the next namespace of that name',
  },
  {
    pattern: /^foregroundDeletion$/,
    controller: CONTROLLER_MANAGER,
    leak: 'its children outlive it, and whoever waited for it takes them to be gone',
  },
  {
    pattern: /^orphan$/,
    controller: CONTROLLER_MANAGER,
    leak: 'the children that were meant to be kept are deleted',
  },
  {
    pattern: /^customresourcecleanup\.apiextensions\.k8s\.io$/,
    controller: API_SERVER,
    leak: "the CRD's objects stay stored, out of reach, and come back if it is installed again",
  },
  {
    pattern: /^kubernetes\.io\/pvc-protection$/,
    controller: CONTROLLER_MANAGER,
    leak: 'the volume can be reclaimed, and its data lost, while a Pod still writes to it',
  },
  {
    pattern: /^kubernetes\.io\/pv-protection$/,
    controller: CONTROLLER_MANAGER,
    leak: 'its claim is left Lost, and nothing in the cluster records the disk',
  },
  {
    pattern: /^batch\.kubernetes\.io\/job-tracking$/,
    controller: CONTROLLER_MANAGER,
    leak: "the Job does not count this Pod's result, and may run its work again",
  },
  {
    pattern: /^external-provisioner\.volume\.kubernetes\.io\/finalizer$/,
    controller: 'csi-provisioner',
    leak: 'the disk stays at the storage provider',
  },
  {
    pattern: /^external-attacher\//,
    controller: 'csi-attacher',
    leak: 'the disk stays attached to its node',
  },
  {
    pattern: /^service\.kubernetes\.io\/load-balancer-cleanup$/,
    controller: 'cloud-controller-manager',
    leak: 'the load balancer and its address stay at the cloud provider',
  },
  {
    pattern: /^resources-finalizer\.argocd\.argoproj\.io(\/|$)/,
    controller: 'application-controller',
    leak: 'what the Application deployed keeps running, unmanaged',
  },
  {
    pattern: /^finalizers\.fluxcd\.io$/,
    leak: 'what Flux applied or stored for it stays, unmanaged',
  },
  {
    pattern: /^finalizer\.managedresource\.crossplane\.io$|\.cluster\.x-k8s\.io(\/|$)/,
    leak: 'the infrastructure behind it stays at its provider',
  },
];

export function knownFinalizer(name: string): KnownFinalizer | undefined {
  return KNOWN.find(({ pattern }) => pattern.test(name));
}
