{{- define "deckhands.deployment" -}}
{{- $pod := include "deckhands.spreading" . | fromYaml }}
{{- $container := include "deckhands.operatorContainer" . | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "deckhands.metadata" (dict "root" .) }}
spec:
  replicas: {{ required "Set replicas to a number." .Values.replicas | int }}
  selector:
    matchLabels: {{- include "deckhands.selector" . | nindent 6 }}
  template: {{- include "deckhands.pod" (dict "root" . "component" "operator" "pod" $pod "container" $container) | nindent 4 }}
{{- with include "deckhands.files" . }}
---
apiVersion: v1
kind: ConfigMap
{{ include "deckhands.metadata" (dict "root" $) }}
data: {{- trim . | nindent 2 }}
{{- end }}
{{- if and (dig "enabled" true (.Values.podDisruptionBudget | default dict)) (gt (int .Values.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "deckhands.metadata" (dict "root" .) }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "deckhands.selector" . | nindent 6 }}
{{- end }}
{{- end }}

{{- define "deckhands.operatorContainer" -}}
args:
  - --metrics-bind-address=:8080
  - --health-probe-bind-address=:8081
  {{- range include "deckhands.args" . | fromJsonArray }}
  - {{ toJson . }}
  {{- end }}
ports:
  - { name: metrics, containerPort: 8080, protocol: TCP }
  - { name: probes, containerPort: 8081, protocol: TCP }
livenessProbe:
  httpGet: { path: /healthz, port: probes }
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: { path: /readyz, port: probes }
  periodSeconds: 5
  timeoutSeconds: 5
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* Keeps replicas apart, so that one node's failure leaves a standby. */}}
{{- define "deckhands.spreading" -}}
{{- $selector := dict "matchLabels" (include "deckhands.selector" . | fromYaml) }}
topologySpreadConstraints:
  {{- range .Values.topologySpreadConstraints }}
  - {{ set (deepCopy .) "labelSelector" (.labelSelector | default $selector) | toJson }}
  {{- end }}
{{- if not .Values.affinity }}
affinity:
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector: {{ toJson $selector }}
{{- end }}
{{- end }}
