# Required. No image is published: docs/install.md shows how to push one.
image: ""
imagePullSecrets: []

# The config file (docs/configuration.md). `mode: warn` also makes every webhook fail open.
mode: enforce
rules: {}
edits: {}
exemptions: []
teardown: []
# Resource names for kinds under `teardown` whose plural is irregular: {Endpoints: endpoints}.
plurals: {}

certificates:
  # service-ca (OpenShift's), cert-manager, or secret (made with `clustermark certs`).
  source: service-ca
  secretName: clustermark-tls
  # For `secret`: the CA as PEM. Give it with --set-file certificates.caBundle=tls/ca.crt.
  caBundle: ""
  # For `cert-manager`: {kind: ClusterIssuer, name: ...}. By default a CA of its own.
  issuerRef: {}

# How often the server audits what exists. "0" turns that off, and drops the rights for it.
auditInterval: 1h
# More arguments for `clustermark serve`.
extraArgs: []

replicas: 2
nodeSelector:
  # Clusters installed before 4.12 have no control-plane label.
  node-role.kubernetes.io/master: ""
tolerations:
  - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
priorityClassName: system-cluster-critical
# From docs/performance.md. There is no CPU limit, because throttling would delay Machine writes.
resources:
  requests: {cpu: 10m, memory: 32Mi}
  limits: {memory: 384Mi}

# A ServiceMonitor and a PrometheusRule.
monitoring:
  enabled: false

# Renders the Namespace too. With Helm, use --create-namespace instead.
createNamespace: false
