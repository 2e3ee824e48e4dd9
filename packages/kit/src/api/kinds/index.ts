export * from './built-in.ts';
export {
  BLOCK_MOVE_ANNOTATION,
  Cluster,
  CLUSTER_NAME_LABEL,
  clusterNameOf,
  DELETE_FOR_MOVE_ANNOTATION,
  isControlPlaneInitialized,
  MANAGED_BY_ANNOTATION,
  PAUSED_ANNOTATION,
  WATCH_FILTER_LABEL,
  type ClusterPart,
} from './cluster-api.ts';
export type { Wire } from './wire.ts';
