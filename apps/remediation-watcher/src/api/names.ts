// The labels, annotations and names that NHC shares with remediators and with users.

/** Node label: with the value `true`, the node is never remediated. */
export const EXCLUDE = 'remediation.medik8s.io/exclude-from-remediation';
/** Node annotation: skips healthyDelay. */
export const CONFIRMED_HEALTHY = 'remediation.medik8s.io/manually-confirmed-healthy';
/** Template annotation: its remediator finds the node by annotation, so names can be generated. */
export const MULTIPLE_TEMPLATES = 'remediation.medik8s.io/multiple-templates-support';
/** Check annotation: how many nodes may have remediation objects at once. */
export const MAX_IN_FLIGHT = 'deckhands.dev/max-in-flight';
/** Check annotation: with the value `true`, the check decides and reports, and starts nothing. */
export const OBSERVE_ONLY = 'deckhands.dev/observe-only';

/** Remediation label, and its value: a check made it. */
export const [PART_OF, NHC_CONTROLLER] = [
  'app.kubernetes.io/part-of',
  'node-healthcheck-controller',
];
/** Remediation label: its node is part of the control plane. */
export const CONTROL_PLANE = 'remediation.medik8s.io/isControlPlaneNode';
/** Remediation annotation: its node. */
export const NODE_NAME = 'remediation.medik8s.io/node-name';
/** Remediation annotation: its template. */
export const TEMPLATE_NAME = 'remediation.medik8s.io/template-name';
/** Remediation annotation: tells its remediator to stop. */
export const TIMED_OUT = 'remediation.medik8s.io/nhc-timed-out';
/** Remediation annotation: when its node was first seen healthy again. */
export const HEALTHY_SINCE = 'remediation.medik8s.io/healthy-delay';
/** Remediation annotation: it has been counted as old. */
export const OLD_FLAG = 'nodehealthcheck.medik8s.io/old-remediation-cr-flag';

/** A node's Lease is named for the node, after this. */
export const LEASE_PREFIX = 'node-';
/** A node's Lease names a check as its holder, after this. */
export const HOLDER_PREFIX = 'NodeHealthCheck-';

/** NHC's leader Lease, in whichever namespace it runs. */
export const NHC_LEADER_LEASE = 'e1f13584.medik8s.io';
/** NHC's validating webhook. */
export const NHC_WEBHOOK = 'vnodehealthcheck.kb.io';
/** The ClusterRoleBinding that NHC makes for its own account. */
export const NHC_BINDING = 'node-healthcheck-operator-aggregation';
