apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: widget-operator
spec:
  selector:
    matchLabels: { app: widget-operator }
  template:
    metadata:
      labels: { app: widget-operator }
    spec:
      serviceAccountName: widget-operator
      containers:
        # A placeholder for the operator's image.
        - { name: operator, image: 'registry.k8s.io/pause:3.10' }
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: widget-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: widget-operator
rules:
  - { apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch, patch] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: widget-operator
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: widget-operator }
subjects:
  - { kind: ServiceAccount, name: widget-operator, namespace: '{{ .Release.Namespace }}' }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: widget-operator
rules:
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: widget-operator
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: widget-operator }
subjects:
  - { kind: ServiceAccount, name: widget-operator, namespace: '{{ .Release.Namespace }}' }
---
apiVersion: v1
kind: Service
metadata:
  name: widget-operator
spec:
  selector: { app: widget-operator }
  ports:
    - { name: metrics, port: 8080 }
---
apiVersion: v1
kind: Secret
metadata:
  name: widget-operator
stringData: { token: example }
{{- range .Values.extraObjects }}
---
{{ toJson . }}
{{- end }}
