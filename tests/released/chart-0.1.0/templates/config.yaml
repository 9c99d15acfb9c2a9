apiVersion: v1
kind: ConfigMap
{{ include "clustermark.own" . }}
data:
  config.yaml: |
    {{- pick .Values "mode" "rules" "edits" "exemptions" "teardown" | toYaml | nindent 4 }}
