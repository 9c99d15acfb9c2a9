# It runs the clustermark on your PATH: see docs/ci.md. It checks the whole repository, because a
# commit that changes a cluster's id makes other files wrong.
- id: clustermark
  name: clustermark check
  description: Checks OpenShift Machines and their sets against their cluster's id.
  entry: clustermark check --allow-empty .
  language: system
  pass_filenames: false
  always_run: true
