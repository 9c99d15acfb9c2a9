clustermark_library(server
  SOURCES metrics.cc reloader.cc reviewer.cc server.cc workspaces.cc
  USES admission http kube system
  PRIVATE manifest prometheus-cpp::core recording)
