{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "clustermark.own" . }}
spec:
  selector:
    matchLabels:
      {{- include "clustermark.labels" . | nindent 6 }}
  endpoints:
    - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "clustermark.own" . }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
