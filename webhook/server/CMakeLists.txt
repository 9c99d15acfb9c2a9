clustermark_library(server
  SOURCES cluster_jobs.cc metrics.cc reloader.cc reviewer.cc server.cc
  USES admission http kube system
  PRIVATE audit manifest prometheus-cpp::core recording teardown)
