# It runs the clustermark on your PATH. Give the id under `args`: see docs/ci.md.
- id: clustermark
  name: clustermark check
  description: Checks OpenShift Machines and their sets against the cluster's id.
  entry: clustermark check --allow-empty
  language: system
  files: \.(ya?ml|json)$
  require_serial: true
