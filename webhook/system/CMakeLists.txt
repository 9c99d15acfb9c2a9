clustermark_library(system
  SOURCES files.cc log.cc process.cc threads.cc
  USES model
  PRIVATE spdlog::spdlog)
