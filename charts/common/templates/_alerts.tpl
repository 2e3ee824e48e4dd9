{{/* The PrometheusRule: the chart's alerts.yaml, and the alert that every operator has. */}}
{{- define "deckhands.alerts" -}}
{{- if (.Values.alerts).enabled }}
{{- $name := include "deckhands.fullname" . }}
{{- $text := print (include "deckhands.noLeaderAlert" .) "\n" (.Files.Get "alerts.yaml") }}
{{- /* Prometheus Operator names the job after the Service. */}}
{{- $all := replace "$JOB" $name $text | fromYamlArray }}
{{- $overrides := .Values.alerts.overrides | default dict }}
{{- $names := list }}
{{- $rules := list }}
{{- range $all }}
{{- $names = append $names .alert }}
{{- $override := get $overrides .alert | default dict }}
{{- if dig "enabled" true $override }}
{{- $rules = append $rules (mergeOverwrite . (omit $override "enabled")) }}
{{- end }}
{{- end }}
{{- range keys $overrides }}
{{- if not (has . $names) }}
{{- fail (printf "alerts.overrides names %s, but the alerts are %s." . (join ", " $names)) }}
{{- end }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "deckhands.metadata" (dict "root" . "labels" .Values.alerts.labels) }}
spec:
  groups:
    - name: {{ $name }}
      rules: {{- include "deckhands.yaml" $rules | nindent 8 }}
{{- end }}
{{- end }}

{{- define "deckhands.noLeaderAlert" -}}
- alert: DeckhandsNoLeader
  expr: absent(leader_election_master_status{job="$JOB"} == 1)
  for: 5m
  labels: { severity: critical, job: $JOB, namespace: {{ quote .Release.Namespace }} }
  annotations:
    summary: No $JOB is leading, so its objects show only their last status.
{{- end }}
