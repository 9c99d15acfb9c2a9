apiVersion: v1
kind: Service
{{ include "clustermark.own" . }}
  {{- if eq .Values.certificates.source "service-ca" }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: {{ .Values.certificates.secretName | quote }}
  {{- end }}
spec:
  selector:
    {{- include "clustermark.labels" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "clustermark.own" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "clustermark.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    # The API server is on the host's network, which no selector names on every network plugin.
    - ports: [{port: 8443}]
    - ports: [{port: 8080}]
      from:
        - namespaceSelector:
            matchLabels: {network.openshift.io/policy-group: monitoring}
