{{/* The CRDs are templates, since Helm never upgrades those in crds/. */}}
{{- define "deckhands.crds" -}}
{{- if dig "install" true (.Values.crds | default dict) }}
{{- range $path, $_ := .Files.Glob "generated/crds/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- include "deckhands.refuseForeignCrd" (dict "root" $ "name" $crd.metadata.name) }}
{{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Prune=false,Delete=false" }}
---
{{ merge $crd (dict "metadata" (dict "annotations" $keep "labels" (include "deckhands.labels" $ | fromYaml))) | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{/* Helm's own refusal does not name the way out, and Flux would take the CRD over. */}}
{{- define "deckhands.refuseForeignCrd" -}}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" .name }}
{{- $marks := .metadata.annotations | default dict }}
{{- $owner := print (get $marks "meta.helm.sh/release-namespace") "/" (get $marks "meta.helm.sh/release-name") }}
{{- if ne $owner (print $.root.Release.Namespace "/" $.root.Release.Name) }}
{{- $by := ternary "something other than Helm" (print "the release " $owner) (eq $owner "/") }}
{{- fail (printf "The CRD %s was installed by %s. Set crds.install=false to use it as it is." $.name $by) }}
{{- end }}
{{- end }}
{{- end }}
