clustermark_library(kube
  SOURCES
    client.cc credentials.cc discovery.cc guarded.cc identity.cc kubeconfig.cc list_splitter.cc proxy.cc resource.cc
    stored.cc survey.cc watch.cc
  USES http model system
  PRIVATE manifest platform)
