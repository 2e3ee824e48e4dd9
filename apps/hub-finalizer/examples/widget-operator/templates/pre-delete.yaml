{{- /* Refuses `helm uninstall` while custom resources exist. Copy it, and change the last rule. */}}
{{- if .Values.preDeleteImage }}
{{- $name := printf "%s-%s-pre-delete" .Release.Namespace .Release.Name | sha256sum | trunc 8 | printf "%s-pre-delete-%s" (.Release.Name | trunc 40 | trimSuffix ".") }}
{{- $hook := dict "helm.sh/hook" "pre-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $metadata := dict "name" $name "annotations" $hook | toJson }}
{{- $subjects := dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace | list | toJson }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ $name }}
  annotations: {{ merge (dict "helm.sh/hook-weight" "1" "helm.sh/hook-output-log-policy" "hook-failed") $hook | toJson }}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: {{ $name }}
      securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: check
          image: {{ .Values.preDeleteImage | quote }}
          args: [can-uninstall, {{ .Release.Name | quote }}, --namespace={{ .Release.Namespace }}]
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
---
apiVersion: v1
kind: ServiceAccount
metadata: {{ $metadata }}
{{- range list "Role" "ClusterRole" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}Binding
metadata: {{ $metadata }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: {{ . }}, name: {{ $name }} }
subjects: {{ $subjects }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ $metadata }}
rules:
  - { apiGroups: [''], resources: [secrets], verbs: [get, list] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{ $metadata }}
rules:
  - { apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], verbs: [get, list] }
  - { apiGroups: [example.com], resources: [widgets], verbs: [list] }
{{- end }}
