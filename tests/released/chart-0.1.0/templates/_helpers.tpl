{{/* `clustermark uninstall` finds what to delete by this label. */}}
{{- define "clustermark.labels" -}}
app.kubernetes.io/name: clustermark
{{- end }}

{{/* (list $ NAME) for a cluster-scoped object, (list $ NAME NAMESPACE) otherwise. */}}
{{- define "clustermark.metadata" -}}
metadata:
  name: {{ index . 1 }}
  {{- if gt (len .) 2 }}
  namespace: {{ index . 2 | quote }}
  {{- end }}
  labels:
    {{- include "clustermark.labels" . | nindent 4 }}
{{- end }}

{{- define "clustermark.own" -}}
{{ include "clustermark.metadata" (list . "clustermark" .Release.Namespace) }}
{{- end }}

{{/* The teardown entries as JSON, with the preset spelled out. */}}
{{- define "clustermark.teardown" -}}
{{- $entries := list }}
{{- range .Values.teardown }}
  {{- $entry := . }}
  {{- if .preset }}
    {{- $entry = merge (dict) . ($.Files.Get "files/ingresscontroller-preset.yaml" | fromYaml) }}
  {{- end }}
  {{- range prepend ($entry.children | default list) (required "each teardown entry needs a preset or a parent" $entry.parent) }}
    {{- if not (or .namespace .clusterScoped) }}
      {{- fail "each parent and child under teardown needs a namespace or clusterScoped: true" }}
    {{- end }}
  {{- end }}
  {{- $entries = append $entries $entry }}
{{- end }}
{{- toJson $entries }}
{{- end }}

{{/* (list $ COLLECTION): the start of an RBAC or webhook rule for that kind. */}}
{{- define "clustermark.rule" -}}
{{- $of := index . 1 }}
{{- $plural := printf "%ss" (lower $of.kind) }}
{{- $plural = regexReplaceAll "(s|x|z|ch|sh)s$" $plural "${1}es" }}
{{- $plural = regexReplaceAll "([^aeiou])ys$" $plural "${1}ies" -}}
apiGroups: [{{ regexReplaceAll "/?[^/]*$" $of.apiVersion "" | quote }}]
resources: [{{ get (index . 0).Values.plurals $of.kind | default $plural | quote }}]
{{- end }}

{{/* (list $ NAME RULES) for the whole cluster, (list $ NAME RULES NAMESPACE) for one namespace. */}}
{{- define "clustermark.grant" -}}
{{- $root := index . 0 }}
{{- $place := slice . 3 | compact }}
{{- $kind := ternary "ClusterRole" "Role" (empty $place) }}
{{- $metadata := include "clustermark.metadata" (concat (slice . 0 2) $place) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ $metadata }}
rules:
  {{- index . 2 | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ index . 1 }}}
subjects:
  - {kind: ServiceAccount, name: clustermark, namespace: {{ $root.Release.Namespace | quote }}}
{{- end }}
