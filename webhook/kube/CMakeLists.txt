clustermark_library(kube
  SOURCES client.cc credentials.cc identity.cc kubeconfig.cc proxy.cc resource.cc watch.cc
  USES http model system
  PRIVATE manifest platform)
