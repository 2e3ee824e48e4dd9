import { entry, kindOf } from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import { OPERATOR_NAME, type SeenObject } from '../api/guard.ts';

const OWN_KINDS = new Set([
  'ServiceAccount',
  'Deployment.apps',
  ...['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'].map(
    (kind) => `${kind}.rbac.authorization.k8s.io`,
  ),
]);

/** Whether the operator itself needs an object in order to run. */
export function isOwnResource(object: SeenObject, operatorNamespace: string): boolean {
  const { name, labels } = object.metadata;
  const kind = kindText(kindOf(object));
  if (kind === 'Namespace') return name === operatorNamespace;
  if (kind === 'CustomResourceDefinition.apiextensions.k8s.io') {
    return name === 'deletionguards.deckhands.dev';
  }
  const isNamedSo = name === OPERATOR_NAME || name.startsWith(`${OPERATOR_NAME}-`);
  const isLabelledSo = entry(labels, 'app.kubernetes.io/name') === OPERATOR_NAME;
  return OWN_KINDS.has(kind) && (isNamedSo || isLabelledSo);
}
