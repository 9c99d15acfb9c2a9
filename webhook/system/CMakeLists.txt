clustermark_library(system
  SOURCES files.cc job.cc log.cc process.cc threads.cc
  USES model
  PRIVATE spdlog::spdlog)
