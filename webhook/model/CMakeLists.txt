clustermark_library(model
  SOURCES cluster.cc edit.cc field.cc json.cc json_text.cc json_tree.cc object.cc text.cc time.cc
  USES nlohmann_json::nlohmann_json PRIVATE OpenSSL::Crypto simdjson::simdjson)
