clustermark_library(explain
  SOURCES explain.cc finalizers.cc print.cc target.cc waits.cc
  USES kube
  PRIVATE nlohmann_json::nlohmann_json)
