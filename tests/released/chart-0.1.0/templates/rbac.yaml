{{- $audits := ne (toString .Values.auditInterval) "0" }}

{{- define "clustermark.readRules" }}
- apiGroups: [config.openshift.io]
  resources: [infrastructures]
  resourceNames: [cluster]
  verbs: [get, list, watch]
{{- if . }}
# For the audit. Namespaced Roles would do for some, but their namespaces need not exist.
- {apiGroups: [machine.openshift.io], resources: [machines, machinesets, controlplanemachinesets], verbs: [list]}
- {apiGroups: [cluster.x-k8s.io], resources: [machines, machinesets, machinedeployments], verbs: [list]}
- {apiGroups: [operator.openshift.io], resources: [ingresscontrollers], verbs: [list]}
- {apiGroups: [ingress.operator.openshift.io], resources: [dnsrecords], verbs: [list]}
- {apiGroups: [apps], resources: [deployments], verbs: [list]}
- {apiGroups: [""], resources: [namespaces, services], verbs: [list]}
- {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}
{{- end }}
{{- end }}

{{- define "clustermark.teardownRule" }}
- {{ include "clustermark.rule" (slice . 0 2) | indent 2 | trim }}
  verbs: {{ index . 2 }}
{{- end -}}

apiVersion: v1
kind: ServiceAccount
{{ include "clustermark.own" . }}
{{ include "clustermark.grant" (list . "clustermark" (include "clustermark.readRules" $audits)) }}

{{- range $i, $entry := include "clustermark.teardown" . | fromJsonArray }}
{{- $name := printf "clustermark-teardown-%d" $i }}
{{- /*
Deleting a namespace deletes its RoleBindings first, and our finalizer would then hold it for ever.
So the right to patch a parent is cluster-wide, except in the preset's namespace, which stays.
*/}}
{{- $home := ternary $entry.parent.namespace "" (not (empty $entry.preset)) }}
{{- $rule := include "clustermark.teardownRule" (list $ $entry.parent "[get, list, watch, patch]") }}
{{ include "clustermark.grant" (list $ $name $rule $home) }}
{{- /* A retired entry deletes nothing, and its namespaces may be gone. */}}
{{- if not $entry.retired }}
{{- $rule = include "clustermark.teardownRule" (list $ (dict "apiVersion" "v1" "kind" "Event") "[create]") }}
{{ include "clustermark.grant" (list $ (printf "%s-events" $name) $rule ($entry.parent.namespace | default "default")) }}
{{- range $j, $child := $entry.children }}
{{- $rule = include "clustermark.teardownRule" (list $ $child "[list, watch, delete]") }}
{{ include "clustermark.grant" (list $ (printf "%s-child-%d" $name $j) $rule $child.namespace) }}
{{- end }}
{{- end }}
{{- end }}
