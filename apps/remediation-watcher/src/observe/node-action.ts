// What a NodeAction looks at. Pods are listed for its node alone, and are never cached.
import { controllerOf, view, type Reader, type SeenOf } from '@deckhands/kit';
import { Node, Pod } from '@deckhands/kit/kinds';
import { NodeHealthCheck } from '../api/check.ts';
import type { NodeAction } from '../api/node-action.ts';
import { policyOf, type Policy } from './policy.ts';
import { remediationFields } from './views.ts';

/** A NodeAction, its node and its check. */
export interface ObservedAction extends ReturnType<typeof remediationFields> {
  readonly spec: NodeAction['spec'];
  /** The Node as the server has it. */
  readonly found: Node | undefined;
  /** The policy of the check that owns it, if there is one and it exists. */
  readonly policy: Policy | undefined;
}

/** Reads the Node from the server, and the check through `from`. */
export async function observeAction(from: Reader, action: NodeAction): Promise<ObservedAction> {
  const fields = remediationFields(action);
  const check = fields.check && (await from.get(NodeHealthCheck, fields.check));
  const found = await from.live.get(Node, fields.node);
  return { ...fields, spec: action.spec, found, policy: check ? policyOf(check) : undefined };
}

const Pods = view(Pod, (pod) => ({
  controllerKind: controllerOf(pod)?.kind,
  isMirror: 'kubernetes.io/config.mirror' in (pod.metadata.annotations ?? {}),
  hasEnded: ['Succeeded', 'Failed'].includes(pod.status?.phase ?? ''),
  hasEmptyDir: pod.spec?.volumes?.some(({ emptyDir }) => emptyDir) ?? false,
}));
export type SeenPod = SeenOf<typeof Pods>;

/** The pods on a node, from the server. */
export function readPods({ live }: Reader, node: string): Promise<SeenPod[]> {
  return live.list(Pods, { fieldSelector: `spec.nodeName=${node}` });
}
