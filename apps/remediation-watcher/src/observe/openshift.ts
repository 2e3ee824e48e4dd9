// What OpenShift adds. None of it applies where its kinds are not installed.
import {
  conditionsOf,
  externalKind,
  getCondition,
  isNotInstalled,
  listAt,
  listed,
  textAt,
  Unavailable,
  view,
  type Reads,
} from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import type { Problem } from '../api/reasons.ts';

/** What OpenShift says. Elsewhere all of it is false or absent. */
export interface Platform {
  readonly isOpenShift: boolean;
  readonly isUpgrading: boolean;
  /** A MachineHealthCheck looks after nodes that have the `Terminating` condition. */
  readonly handlesTermination: boolean;
  readonly disabled?: Problem | undefined;
  /** Why some of this could not be read. */
  readonly unanswered?: string | undefined;
}

const config = { group: 'config.openshift.io', version: 'v1', scope: 'Cluster' } as const;
const machines = {
  group: 'machine.openshift.io',
  version: 'v1beta1',
  scope: 'Namespaced',
} as const;

/** The machine behind a node. */
export const Machine = externalKind({ ...machines, kind: 'Machine' });

/** Only OpenShift has this kind. */
export const ClusterVersions = view(
  externalKind({ ...config, kind: 'ClusterVersion' }),
  (version) => ({
    isUpgrading: getCondition(conditionsOf(version), 'Progressing')?.status === 'True',
  }),
);

const Infrastructures = view(externalKind({ ...config, kind: 'Infrastructure' }), (cluster) => ({
  topology: textAt(cluster, ['status', 'controlPlaneTopology']),
}));

const MachineHealthChecks = view(
  externalKind({ ...machines, kind: 'MachineHealthCheck' }),
  (check) => {
    const rules = listAt(check, ['spec', 'unhealthyConditions']);
    return { isForTermination: rules.length === 1 && textAt(rules[0], ['type']) === 'Terminating' };
  },
);

/** The views that {@link readPlatform} reads. */
export const PLATFORM_VIEWS = [ClusterVersions, Infrastructures, MachineHealthChecks];

const TOPOLOGIES = ['HighlyAvailable', 'SingleReplica', 'HighlyAvailableArbiter', 'External'];

/** Reads what OpenShift has to say about remediating now. */
export function readPlatform(reads: Reads): Platform {
  let unanswered: string | undefined;
  const ifInstalled = <T>(read: () => T): T | undefined => {
    const answer = reads.attempt(read);
    if (!(answer instanceof Unavailable)) return answer;
    if (!isNotInstalled(answer)) unanswered ??= answer.message;
    return undefined;
  };
  const versions = ifInstalled(() => reads.list(ClusterVersions));
  const topology = ifInstalled(() => reads.get(Infrastructures, 'cluster'))?.topology;
  const rivals = ifInstalled(() => reads.list(MachineHealthChecks)) ?? [];
  const handlesTermination = rivals.length === 1 && rivals.every((one) => one.isForTermination);

  let disabled: Problem | undefined;
  if (rivals.length > 0 && !handlesTermination) {
    const names = listed(rivals.map(({ metadata }) => keyText(metadata)));
    const message = `MachineHealthCheck ${names} would remediate the same nodes`;
    disabled = { reason: 'ConflictingMachineHealthCheckDetected', message };
  } else if (topology && !TOPOLOGIES.includes(topology)) {
    const message = `The control-plane topology ${topology} is not supported`;
    disabled = { reason: 'UnsupportedTopology', message };
  }
  return {
    isOpenShift: versions !== undefined,
    isUpgrading: versions?.some((version) => version.isUpgrading) ?? false,
    handlesTermination,
    disabled,
    unanswered,
  };
}
