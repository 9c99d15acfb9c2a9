# Rendered from deploy/chart by `./dev render`; do not edit.
# Replace the image, and apply the two webhook configurations last, once the pods are ready.
---
apiVersion: v1
kind: Namespace
metadata:
  name: clustermark
  labels:
    app.kubernetes.io/name: clustermark
    pod-security.kubernetes.io/enforce: restricted
  annotations:
    # A cluster-wide default selector would keep the pods off the control plane.
    openshift.io/node-selector: ""
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: clustermark
  namespace: "clustermark"
  labels:
    app.kubernetes.io/name: clustermark
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: clustermark
  policyTypes: [Ingress]
  ingress:
    # The API server is on the host's network, which no selector names on every network plugin.
    - ports: [{port: 8443}]
    - ports: [{port: 8080}]
      from:
        - namespaceSelector:
            matchLabels: {network.openshift.io/policy-group: monitoring}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: clustermark
  namespace: "clustermark"
  labels:
    app.kubernetes.io/name: clustermark
spec:
  maxUnavailable: 1
  # A broken webhook must not hold up a node's drain, and with it an upgrade.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: clustermark
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: clustermark
  namespace: "clustermark"
  labels:
    app.kubernetes.io/name: clustermark
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: clustermark
  namespace: "clustermark"
  labels:
    app.kubernetes.io/name: clustermark
data:
  config.yaml: |
    edits: {}
    exemptions: []
    mode: enforce
    rules: {}
    teardown: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: clustermark
  labels:
    app.kubernetes.io/name: clustermark
rules:
  - apiGroups: [config.openshift.io]
    resources: [infrastructures]
    resourceNames: [cluster]
    verbs: [get, list, watch]
  # For the audit. Namespaced Roles would do for some, but their namespaces need not exist.
  - {apiGroups: [machine.openshift.io], resources: [machines, machinesets, controlplanemachinesets], verbs: [list]}
  - {apiGroups: [cluster.x-k8s.io], resources: [machines, machinesets, machinedeployments], verbs: [list]}
  - {apiGroups: [operator.openshift.io], resources: [ingresscontrollers], verbs: [list]}
  - {apiGroups: [ingress.operator.openshift.io], resources: [dnsrecords], verbs: [list]}
  - {apiGroups: [apps], resources: [deployments], verbs: [list]}
  - {apiGroups: [""], resources: [namespaces, services], verbs: [list]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: clustermark
  labels:
    app.kubernetes.io/name: clustermark
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: clustermark}
subjects:
  - {kind: ServiceAccount, name: clustermark, namespace: "clustermark"}
---
apiVersion: v1
kind: Service
metadata:
  name: clustermark
  namespace: "clustermark"
  labels:
    app.kubernetes.io/name: clustermark
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: "clustermark-tls"
spec:
  selector:
    app.kubernetes.io/name: clustermark
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: clustermark
  namespace: "clustermark"
  labels:
    app.kubernetes.io/name: clustermark
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: clustermark
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: clustermark
      annotations:
        openshift.io/required-scc: restricted-v2
    spec:
      serviceAccountName: clustermark
      priorityClassName: "system-cluster-critical"
      imagePullSecrets: []
      nodeSelector: {}
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/master
        operator: Exists
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
      # A preference, so that both replicas and a surge also fit on a single node.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: clustermark
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: clustermark
          image: "registry.invalid/clustermark:replace-me"
          args:
            - serve
            - --listen=:8443
            - --probe-listen=:8080
            - --tls-cert-file=/etc/clustermark/tls/tls.crt
            - --tls-private-key-file=/etc/clustermark/tls/tls.key
            - --config=/etc/clustermark/config/config.yaml
            - --audit-interval=1h
          ports:
            - {name: webhook, containerPort: 8443}
            - {name: metrics, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            failureThreshold: 6
          resources:
            limits:
              memory: 384Mi
            requests:
              cpu: 10m
              memory: 32Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: tls, mountPath: /etc/clustermark/tls, readOnly: true}
            - {name: config, mountPath: /etc/clustermark/config, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: "clustermark-tls"}
        - name: config
          configMap: {name: clustermark}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
# The name sorts after OpenShift's own machine-api, whose defaulting must run first.
metadata:
  name: ownership.clustermark.dev
  labels:
    app.kubernetes.io/name: clustermark
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
webhooks:
  - name: marks.clustermark.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "clustermark", name: clustermark, path: /mutate}
    reinvocationPolicy: IfNeeded
    rules:
      - {apiGroups: [machine.openshift.io], apiVersions: ["*"], resources: [machines, machinesets], operations: [CREATE, UPDATE]}
      - {apiGroups: [operator.openshift.io], apiVersions: ["*"], resources: [ingresscontrollers], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
# The name sorts after OpenShift's own machine-api, whose defaulting must run first.
metadata:
  name: ownership.clustermark.dev
  labels:
    app.kubernetes.io/name: clustermark
  annotations:
    service.beta.openshift.io/inject-cabundle: "true"
# With the server down, people's writes wait for it and the platform's controllers carry on.
webhooks:
  - name: machines.clustermark.dev
    failurePolicy: Fail
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "clustermark", name: clustermark, path: /validate}
    rules:
      - {apiGroups: [machine.openshift.io], apiVersions: ["*"], resources: [machines, machinesets, controlplanemachinesets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: by-anyone-else
        expression: >-
          !(has(request.userInfo.groups) && request.userInfo.groups.exists(g, g in [
          'system:serviceaccounts:openshift-machine-api',
          'system:serviceaccounts:openshift-cluster-api',
          'system:serviceaccounts:openshift-machine-config-operator']))
      - name: changes-what-is-judged
        expression: >-
          oldObject == null ||
          (has(object.metadata.labels) ? object.metadata.labels : {}) !=
          (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}) ||
          (has(object.spec) && has(object.spec.authoritativeAPI) ? [object.spec.authoritativeAPI] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.authoritativeAPI) ? [oldObject.spec.authoritativeAPI] : []) ||
          (has(object.spec) && has(object.spec.clusterName) ? [object.spec.clusterName] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.clusterName) ? [oldObject.spec.clusterName] : []) ||
          (has(object.spec) && has(object.spec.machineNamePrefix) ? [object.spec.machineNamePrefix] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.machineNamePrefix) ? [oldObject.spec.machineNamePrefix] : []) ||
          (has(object.spec) && has(object.spec.providerSpec) ? [object.spec.providerSpec] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.providerSpec) ? [oldObject.spec.providerSpec] : []) ||
          (has(object.spec) && has(object.spec.selector) ? [object.spec.selector] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.selector) ? [oldObject.spec.selector] : []) ||
          (has(object.spec) && has(object.spec.template) ? [object.spec.template] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.template) ? [oldObject.spec.template] : [])
  - name: cluster-api.clustermark.dev
    failurePolicy: Fail
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "clustermark", name: clustermark, path: /validate}
    rules:
      - {apiGroups: [cluster.x-k8s.io], apiVersions: ["*"], resources: [machines, machinesets, machinedeployments], operations: [CREATE, UPDATE]}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: openshift-cluster-api}
    matchConditions:
      - name: by-anyone-else
        expression: >-
          !(has(request.userInfo.groups) && request.userInfo.groups.exists(g, g in [
          'system:serviceaccounts:openshift-machine-api',
          'system:serviceaccounts:openshift-cluster-api',
          'system:serviceaccounts:openshift-machine-config-operator']))
      - name: changes-what-is-judged
        expression: >-
          oldObject == null ||
          (has(object.metadata.labels) ? object.metadata.labels : {}) !=
          (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}) ||
          (has(object.spec) && has(object.spec.authoritativeAPI) ? [object.spec.authoritativeAPI] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.authoritativeAPI) ? [oldObject.spec.authoritativeAPI] : []) ||
          (has(object.spec) && has(object.spec.clusterName) ? [object.spec.clusterName] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.clusterName) ? [oldObject.spec.clusterName] : []) ||
          (has(object.spec) && has(object.spec.machineNamePrefix) ? [object.spec.machineNamePrefix] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.machineNamePrefix) ? [oldObject.spec.machineNamePrefix] : []) ||
          (has(object.spec) && has(object.spec.providerSpec) ? [object.spec.providerSpec] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.providerSpec) ? [oldObject.spec.providerSpec] : []) ||
          (has(object.spec) && has(object.spec.selector) ? [object.spec.selector] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.selector) ? [oldObject.spec.selector] : []) ||
          (has(object.spec) && has(object.spec.template) ? [object.spec.template] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.template) ? [oldObject.spec.template] : [])
  - name: machines-by-controllers.clustermark.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "clustermark", name: clustermark, path: /validate}
    rules:
      - {apiGroups: [machine.openshift.io], apiVersions: ["*"], resources: [machines, machinesets, controlplanemachinesets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: by-a-controller
        expression: >-
          (has(request.userInfo.groups) && request.userInfo.groups.exists(g, g in [
          'system:serviceaccounts:openshift-machine-api',
          'system:serviceaccounts:openshift-cluster-api',
          'system:serviceaccounts:openshift-machine-config-operator']))
      - name: changes-what-is-judged
        expression: >-
          oldObject == null ||
          (has(object.metadata.labels) ? object.metadata.labels : {}) !=
          (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}) ||
          (has(object.spec) && has(object.spec.authoritativeAPI) ? [object.spec.authoritativeAPI] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.authoritativeAPI) ? [oldObject.spec.authoritativeAPI] : []) ||
          (has(object.spec) && has(object.spec.clusterName) ? [object.spec.clusterName] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.clusterName) ? [oldObject.spec.clusterName] : []) ||
          (has(object.spec) && has(object.spec.machineNamePrefix) ? [object.spec.machineNamePrefix] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.machineNamePrefix) ? [oldObject.spec.machineNamePrefix] : []) ||
          (has(object.spec) && has(object.spec.providerSpec) ? [object.spec.providerSpec] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.providerSpec) ? [oldObject.spec.providerSpec] : []) ||
          (has(object.spec) && has(object.spec.selector) ? [object.spec.selector] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.selector) ? [oldObject.spec.selector] : []) ||
          (has(object.spec) && has(object.spec.template) ? [object.spec.template] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.template) ? [oldObject.spec.template] : [])
  - name: cluster-api-by-controllers.clustermark.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "clustermark", name: clustermark, path: /validate}
    rules:
      - {apiGroups: [cluster.x-k8s.io], apiVersions: ["*"], resources: [machines, machinesets, machinedeployments], operations: [CREATE, UPDATE]}
    namespaceSelector:
      matchLabels: {kubernetes.io/metadata.name: openshift-cluster-api}
    matchConditions:
      - name: by-a-controller
        expression: >-
          (has(request.userInfo.groups) && request.userInfo.groups.exists(g, g in [
          'system:serviceaccounts:openshift-machine-api',
          'system:serviceaccounts:openshift-cluster-api',
          'system:serviceaccounts:openshift-machine-config-operator']))
      - name: changes-what-is-judged
        expression: >-
          oldObject == null ||
          (has(object.metadata.labels) ? object.metadata.labels : {}) !=
          (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {}) ||
          (has(object.spec) && has(object.spec.authoritativeAPI) ? [object.spec.authoritativeAPI] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.authoritativeAPI) ? [oldObject.spec.authoritativeAPI] : []) ||
          (has(object.spec) && has(object.spec.clusterName) ? [object.spec.clusterName] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.clusterName) ? [oldObject.spec.clusterName] : []) ||
          (has(object.spec) && has(object.spec.machineNamePrefix) ? [object.spec.machineNamePrefix] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.machineNamePrefix) ? [oldObject.spec.machineNamePrefix] : []) ||
          (has(object.spec) && has(object.spec.providerSpec) ? [object.spec.providerSpec] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.providerSpec) ? [oldObject.spec.providerSpec] : []) ||
          (has(object.spec) && has(object.spec.selector) ? [object.spec.selector] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.selector) ? [oldObject.spec.selector] : []) ||
          (has(object.spec) && has(object.spec.template) ? [object.spec.template] : []) !=
          (has(oldObject.spec) && has(oldObject.spec.template) ? [oldObject.spec.template] : [])
  - name: ingress.clustermark.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "clustermark", name: clustermark, path: /validate}
    rules:
      - {apiGroups: [operator.openshift.io], apiVersions: ["*"], resources: [ingresscontrollers], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: changes-what-is-judged
        expression: >-
          oldObject == null ||
          (has(object.metadata.labels) ? object.metadata.labels : {}) !=
          (has(oldObject.metadata.labels) ? oldObject.metadata.labels : {})
