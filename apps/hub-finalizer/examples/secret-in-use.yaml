# Keeps the Secret app/db while anything uses it, with rights in the namespace app alone.
apiVersion: deckhands.dev/v1alpha1
kind: DeletionGuard
metadata:
  name: db
spec:
  target: { apiVersion: v1, kind: Secret, namespace: app, name: db }
---
# Deleting the namespace deletes the binding too, which the operator needs to release the Secret.
apiVersion: deckhands.dev/v1alpha1
kind: DeletionGuard
metadata:
  name: db-rights
spec:
  target:
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    namespace: app
    name: guard-secrets
  dependents:
    - { name: db, apiVersion: v1, kind: Secret, namespaces: [app], names: [db] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: guard-secrets
  namespace: app
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: guard-secrets }
subjects:
  - { kind: ServiceAccount, name: hub-finalizer, namespace: hub-finalizer }
---
# It grants nothing outside the namespaces that bind it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: guard-secrets
rules:
  - apiGroups: ['']
    resources: [secrets]
    verbs: [get, list, watch, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [get, list, watch, patch]
  - apiGroups: ['', apps, batch, networking.k8s.io, gateway.networking.k8s.io]
    resources:
      - pods
      - replicationcontrollers
      - serviceaccounts
      - deployments
      - statefulsets
      - daemonsets
      - replicasets
      - cronjobs
      - jobs
      - ingresses
      - gateways
      - referencegrants
    verbs: [get, list, watch]
