{{- if .Values.createNamespace }}
apiVersion: v1
kind: Namespace
{{ include "clustermark.metadata" (list . .Release.Namespace) }}
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # A cluster-wide default selector would keep the pods off the control plane.
    openshift.io/node-selector: ""
{{- end }}
