{{/* What every chart's NOTES.txt begins with. */}}
{{- define "deckhands.notes" -}}
{{- $name := include "deckhands.fullname" . -}}
{{ include "deckhands.name" . }} {{ .Chart.AppVersion }} is installed, and watches {{ join ", " .Values.watchNamespaces | default "every namespace" }}.

  kubectl -n {{ .Release.Namespace }} rollout status deployment/{{ $name }}
  kubectl -n {{ .Release.Namespace }} logs deployment/{{ $name }}

If a kind that it needs is not installed, its log says so, and it starts work when that arrives.
{{- if and (.Values.alerts).enabled (not ((.Values.metrics).serviceMonitor).enabled) }}

The alerts expect the pods to be scraped as the job "{{ $name }}", with honor_labels.
metrics.serviceMonitor.enabled=true does that.
{{- end }}
{{- end }}

{{/* For an operator that acts on kinds of the user's choosing. */}}
{{- define "deckhands.rightsNotes" -}}
{{- $on := list }}
{{- $off := list }}
{{- range $name, $enabled := (.Values.rbac).presets }}
{{- if $enabled }}{{ $on = append $on $name }}{{ else }}{{ $off = append $off $name }}{{ end }}
{{- end -}}
Its rights on other kinds are opt-in. A condition names any rule that is missing.

  Presets that are on:           {{ join ", " $on | default "none" }}
  To add with rbac.presets.NAME: {{ join ", " $off | default "none" }}
  For other kinds:               rbac.extraRules
{{- end }}
