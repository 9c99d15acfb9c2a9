clustermark_library(teardown
  SOURCES children.cc controller.cc event.cc plan.cc worker.cc
  USES kube policy system
  PRIVATE nlohmann_json::nlohmann_json)
