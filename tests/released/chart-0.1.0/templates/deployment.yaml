apiVersion: apps/v1
kind: Deployment
{{ include "clustermark.own" . }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      {{- include "clustermark.labels" . | nindent 6 }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels:
        {{- include "clustermark.labels" . | nindent 8 }}
      annotations:
        openshift.io/required-scc: restricted-v2
    spec:
      serviceAccountName: clustermark
      priorityClassName: {{ .Values.priorityClassName | quote }}
      {{- pick .Values "nodeSelector" "tolerations" "imagePullSecrets" | toYaml | nindent 6 }}
      # A preference, so that both replicas and a surge also fit on a single node.
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "clustermark.labels" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: clustermark
          image: {{ required "image is required; docs/install.md shows how to push one" .Values.image | quote }}
          args:
            - serve
            - --listen=:8443
            - --probe-listen=:8080
            - --tls-cert-file=/etc/clustermark/tls/tls.crt
            - --tls-private-key-file=/etc/clustermark/tls/tls.key
            - --config=/etc/clustermark/config/config.yaml
            - --audit-interval={{ .Values.auditInterval }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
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
            {{- toYaml .Values.resources | nindent 12 }}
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
          secret: {secretName: {{ .Values.certificates.secretName | quote }}}
        - name: config
          configMap: {name: clustermark}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "clustermark.own" . }}
spec:
  maxUnavailable: 1
  # A broken webhook must not hold up a node's drain, and with it an upgrade.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "clustermark.labels" . | nindent 6 }}
