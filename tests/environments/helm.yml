# The current Helm.
name: clustermark-helm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - kubernetes-helm >=4,<5
