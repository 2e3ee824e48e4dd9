{{- /* The Role for node leases must be where the operator looks, whichever way it is told. */}}
{{- $leases := "medik8s-leases" }}
{{- range .Values.extraEnv }}
{{- if and (eq .name "LEASE_NAMESPACE") (not $.Values.leaseNamespace) }}
{{- $leases = required "Set the value leaseNamespace in place of LEASE_NAMESPACE in extraEnv." .value }}
{{- end }}
{{- end }}
{{- $leases = .Values.leaseNamespace | default $leases }}
{{- $_ := set .Values "leaseNamespace" $leases }}
{{ include "deckhands.chart" . }}

{{- /* Other medik8s operators share the namespace, so it is made only if it is missing, and stays. */}}
{{- $found := lookup "v1" "Namespace" "" $leases }}
{{- $marks := dig "metadata" "annotations" dict $found }}
{{- $isOurs := and (eq (get $marks "meta.helm.sh/release-name") .Release.Name) (eq (get $marks "meta.helm.sh/release-namespace") .Release.Namespace) }}
{{- if and (ne $leases .Release.Namespace) (or (not $found) $isOurs) }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ quote $leases }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
{{- end }}

{{- if and (hasPrefix "system-" (.Values.priorityClassName | default "")) (contains "-gke" .Capabilities.KubeVersion.Version) }}
---
# Outside kube-system, GKE admits a pod of a system priority class only under a quota that names it.
apiVersion: v1
kind: ResourceQuota
{{ include "deckhands.metadata" (dict "root" .) }}
spec:
  hard: { pods: '100' }
  scopeSelector:
    matchExpressions:
      - { scopeName: PriorityClass, operator: In, values: [{{ quote .Values.priorityClassName }}] }
{{- end }}
