clustermark_library(admission
  SOURCES patch.cc response.cc review.cc
  USES model policy
  PRIVATE nlohmann_json::nlohmann_json)
