clustermark_library(report
  SOURCES github.cc json_formats.cc junit.cc report.cc text.cc
  USES manifest model policy
  PRIVATE http nlohmann_json::nlohmann_json)
