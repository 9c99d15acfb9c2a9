# The engine. These four touch no file, socket, clock or log.
clustermark_library(model USES json)
clustermark_library(platform USES model)
clustermark_library(policy USES platform)
clustermark_library(admission USES policy)

clustermark_library(settings USES policy PRIVATE system yaml)
clustermark_library(recording USES admission system)
clustermark_library(teardown USES kube policy)
clustermark_library(survey USES kube policy PRIVATE teardown)
clustermark_library(server USES admission kube
  PRIVATE prometheus-cpp::core recording settings survey teardown)
