clustermark_library(platform
  SOURCES infrastructure.cc marks.cc platform.cc
  USES model)
