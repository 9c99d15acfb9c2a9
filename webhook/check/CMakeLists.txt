clustermark_library(check
  SOURCES check.cc mutate.cc replay.cc scan.cc stale_id.cc unjudged.cc
  USES manifest policy report
  PRIVATE admission nlohmann_json::nlohmann_json recording)
