# The Helm that many admins still have.
name: clustermark-helm3
channels:
  - conda-forge
  - nodefaults
dependencies:
  - kubernetes-helm >=3.17,<4
