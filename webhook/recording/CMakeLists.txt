clustermark_library(recording
  SOURCES fixture.cc recorder.cc
  USES admission system
  PRIVATE nlohmann_json::nlohmann_json)
