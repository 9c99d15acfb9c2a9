# The peer in benchmarks.
name: clustermark-bench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - opa >=1.0,<2
