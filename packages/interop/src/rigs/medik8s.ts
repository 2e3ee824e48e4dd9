import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProcess } from '@deckhands/testkit';
import { startCluster, type Stage } from '../cluster.ts';
import { ofKind, type KubeObject } from '../objects.ts';
import { scratchFolder, startReal } from '../programs.ts';
import { supplied, suppliedObjects } from '../supplied.ts';
import { webhooksOf } from '../webhooks.ts';

const FLAGS = ['--metrics-bind-address=0', '--health-probe-bind-address=0'];
const START = { timeoutMs: 180_000 };
const NHC_NAMESPACE = 'medik8s';
const NHC_WEBHOOK_PORT = 9443;

// NHC takes its Lease's namespace only from a pod's file, so it gets a /var/run of its own.
const ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const AS_IN_POD = [
  'unshare',
  '--mount',
  'sh',
  '-c',
  `mount -t tmpfs tmpfs /var/run && mkdir -p ${ACCOUNT} &&
   printf ${NHC_NAMESPACE} > ${ACCOUNT}/namespace && exec "$@"`,
  'sh',
];

// Self Node Remediation's agent reboots its machine, so only its kinds are here.
const REBOOT_CRDS = ['selfnoderemediations', 'selfnoderemediationtemplates'].map((plural) => {
  const path = `../../../../stand-ins/self-node-remediation.medik8s.io_${plural}.yaml`;
  return fileURLToPath(new URL(path, import.meta.url));
});
const REBOOT_ROLE = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: self-node-remediation-ext-remediation
  labels: { rbac.ext-remediation/aggregate-to-ext-remediation: 'true' }
rules:
  - apiGroups: [self-node-remediation.medik8s.io]
    resources: [selfnoderemediations, selfnoderemediationtemplates]
    verbs: [get, list, watch, create, update, patch, delete]`;

/** Node HealthCheck, installed and not yet running. */
export interface NodeHealthCheck {
  /** The configuration of its webhook, which is not yet applied. */
  readonly webhook: KubeObject[];
  /** Starts it with leader election, as it is deployed, and waits for its webhook. */
  start(): Promise<TestProcess>;
}

/** Starts a control plane with OpenShift's Machine kinds, and Machine Deletion Remediation. */
export async function startMachineDeletion(): Promise<Stage> {
  supplied('machine-deletion', 'manager');
  const manifests = suppliedObjects('machine-deletion', 'manifests');
  const crds = [...ofKind(manifests, 'CustomResourceDefinition'), ...REBOOT_CRDS];
  const stage = await startCluster({ crds });
  await stage.user.apply(ofKind(manifests, 'ClusterRole'));
  await stage.user.apply(REBOOT_ROLE);
  const env = { KUBECONFIG: stage.cluster.kubeconfig };
  const manager = startReal('machine-deletion', 'manager', FLAGS, { env });
  await manager.waitForOutput('Starting workers', START);
  return stage;
}

/** Installs Node HealthCheck's CRD and namespace. */
export async function installNodeHealthCheck({ cluster }: Stage): Promise<NodeHealthCheck> {
  const manifests = suppliedObjects('node-healthcheck', 'manifests');
  const webhooks = await webhooksOf(manifests, NHC_WEBHOOK_PORT);
  await cluster.installCrds(webhooks.crds);
  await cluster.kubectl(['create', 'namespace', NHC_NAMESPACE]);

  // No flag moves its certificates from controller-runtime's default place.
  const temporary = scratchFolder();
  mkdirSync(join(temporary, 'k8s-webhook-server'));
  symlinkSync(webhooks.certDir, join(temporary, 'k8s-webhook-server/serving-certs'));
  const env = {
    KUBECONFIG: cluster.kubeconfig,
    DEPLOYMENT_NAMESPACE: NHC_NAMESPACE,
    TMPDIR: temporary,
  };
  return {
    webhook: webhooks.configurations,
    async start() {
      const manager = startReal('node-healthcheck', 'manager', FLAGS, { env, wrapper: AS_IN_POD });
      await webhooks.servedBy(manager);
      return manager;
    },
  };
}
