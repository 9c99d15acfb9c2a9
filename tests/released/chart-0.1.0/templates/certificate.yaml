{{- if eq .Values.certificates.source "cert-manager" }}
{{- if not .Values.certificates.issuerRef }}
# A CA that outlasts the serving certificates, so that a renewal never changes the caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "clustermark.metadata" (list . "clustermark-root" .Release.Namespace) }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "clustermark.metadata" (list . "clustermark-ca" .Release.Namespace) }}
spec:
  isCA: true
  commonName: clustermark CA
  duration: 87600h
  secretName: clustermark-ca
  secretTemplate:
    labels:
      {{- include "clustermark.labels" . | nindent 6 }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: clustermark-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "clustermark.own" . }}
spec:
  ca: {secretName: clustermark-ca}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "clustermark.own" . }}
spec:
  dnsNames: ["clustermark.{{ .Release.Namespace }}.svc"]
  secretName: {{ .Values.certificates.secretName | quote }}
  secretTemplate:
    labels:
      {{- include "clustermark.labels" . | nindent 6 }}
  privateKey: {algorithm: ECDSA, size: 256}
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "kind" "Issuer" "name" "clustermark") | toJson }}
{{- end }}
