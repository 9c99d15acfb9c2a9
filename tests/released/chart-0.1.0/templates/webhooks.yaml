{{- define "clustermark.registration" -}}
# The name sorts after OpenShift's own machine-api, whose defaulting must run first.
{{ include "clustermark.metadata" (list . "ownership.clustermark.dev") }}
  {{- if eq .Values.certificates.source "service-ca" }}
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
  {{- else if eq .Values.certificates.source "cert-manager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/clustermark
  {{- end }}
{{- end }}

{{- /* (list $ NAME PATH FAILURE_POLICY) */}}
{{- define "clustermark.webhook" -}}
{{- $root := index . 0 -}}
- name: {{ index . 1 }}.clustermark.dev
  failurePolicy: {{ index . 3 }}
  admissionReviewVersions: [v1]
  sideEffects: None
  timeoutSeconds: 5
  clientConfig:
    service: {namespace: {{ $root.Release.Namespace | quote }}, name: clustermark, path: {{ index . 2 }}}
    {{- with $root.Values.certificates }}
    {{- if eq .source "secret" }}
    caBundle: {{ required "certificates.caBundle is required: --set-file certificates.caBundle=tls/ca.crt" .caBundle | b64enc }}
    {{- end }}
    {{- end }}
{{- end }}

{{- /* CEL: the write is a create, or changes the labels or one of these fields of the spec. */}}
{{- define "clustermark.changes" -}}
- name: changes-what-is-judged
  expression: >-
    oldObject == null ||
    (has(object.metadata.labels) ? object.metadata.labels : {}) !=
    (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {})
    {{- range . }} ||
    (has(object.spec) && has(object.spec.{{ . }}) ? [object.spec.{{ . }}] : []) !=
    (has(oldObject.spec) && has(oldObject.spec.{{ . }}) ? [oldObject.spec.{{ . }}] : [])
    {{- end }}
{{- end }}

{{- /* CEL: whether the requester is one of the platform's controllers. */}}
{{- define "clustermark.requester" -}}
- name: {{ ternary "by-a-controller" "by-anyone-else" . }}
  expression: >-
    {{ ternary "" "!" . }}(has(request.userInfo.groups) && request.userInfo.groups.exists(g, g in [
    'system:serviceaccounts:openshift-machine-api',
    'system:serviceaccounts:openshift-cluster-api',
    'system:serviceaccounts:openshift-machine-config-operator']))
{{- end }}

{{- $closed := ternary "Fail" "Ignore" (eq .Values.mode "enforce") -}}

apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "clustermark.registration" . }}
webhooks:
  {{- include "clustermark.webhook" (list . "marks" "/mutate" "Ignore") | nindent 2 }}
    reinvocationPolicy: IfNeeded
    rules:
      - {apiGroups: [machine.openshift.io], apiVersions: ["*"], resources: [machines, machinesets], operations: [CREATE, UPDATE]}
      - {apiGroups: [operator.openshift.io], apiVersions: ["*"], resources: [ingresscontrollers], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
  {{- range $i, $entry := include "clustermark.teardown" . | fromJsonArray }}
  {{- if not $entry.retired }}
  {{- include "clustermark.webhook" (list $ (printf "teardown-%d" $i) "/mutate" "Ignore") | nindent 2 }}
    rules:
      - {{ include "clustermark.rule" (list $ $entry.parent) | indent 8 | trim }}
        apiVersions: ["*"]
        operations: [CREATE]
    {{- with $entry.parent.namespace }}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: {{ quote . }}}
    {{- end }}
  {{- end }}
  {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "clustermark.registration" . }}
# With the server down, people's writes wait for it and the platform's controllers carry on.
webhooks:
  {{- range $controllers := list false true }}
  {{- $suffix := ternary "-by-controllers" "" $controllers }}
  {{- $policy := ternary "Ignore" $closed $controllers }}
  {{- include "clustermark.webhook" (list $ (print "machines" $suffix) "/validate" $policy) | nindent 2 }}
    rules:
      - {apiGroups: [machine.openshift.io], apiVersions: ["*"], resources: [machines, machinesets, controlplanemachinesets], operations: [CREATE, UPDATE]}
    matchConditions:
      {{- include "clustermark.requester" $controllers | nindent 6 }}
      {{- include "clustermark.changes" (list "providerSpec" "selector" "template") | nindent 6 }}
  {{- include "clustermark.webhook" (list $ (print "cluster-api" $suffix) "/validate" $policy) | nindent 2 }}
    rules:
      - {apiGroups: [cluster.x-k8s.io], apiVersions: ["*"], resources: [machines, machinesets, machinedeployments], operations: [CREATE, UPDATE]}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: openshift-cluster-api}
    matchConditions:
      {{- include "clustermark.requester" $controllers | nindent 6 }}
      {{- include "clustermark.changes" (list "clusterName" "selector" "template") | nindent 6 }}
  {{- end }}
  {{- include "clustermark.webhook" (list . "ingress" "/validate" "Ignore") | nindent 2 }}
    rules:
      - {apiGroups: [operator.openshift.io], apiVersions: ["*"], resources: [ingresscontrollers], operations: [CREATE, UPDATE]}
    matchConditions:
      {{- include "clustermark.changes" list | nindent 6 }}
