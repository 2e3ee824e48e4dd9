# Refuses `helm uninstall` of the release widgets while any of its custom resources exists. The
# chart is in widget-operator/.
apiVersion: deckhands.dev/v1alpha1
kind: DeletionGuard
metadata:
  name: widgets
spec:
  mode: Deny
  target: { apiVersion: helm.sh/v3, kind: Release, namespace: widget-system, name: widgets }
---
# Helm keeps its records in Secrets.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: hub-finalizer-widgets
  namespace: widget-system
rules:
  - { apiGroups: [''], resources: [secrets], verbs: [get, list, watch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: hub-finalizer-widgets
  namespace: widget-system
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: hub-finalizer-widgets }
subjects:
  - { kind: ServiceAccount, name: hub-finalizer, namespace: hub-finalizer }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: hub-finalizer-widgets
  labels:
    deckhands.dev/aggregate-to-hub-finalizer: 'true'
rules:
  - { apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch] }
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicybindings]
    resourceNames:
      - hub-finalizer-guard-widgets-objects
      - hub-finalizer-guard-widgets-record
      - hub-finalizer-guard-widgets-warning
    verbs: [get, list, watch, create, patch, delete]
