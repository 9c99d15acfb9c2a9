clustermark_library(model
  SOURCES cluster.cc edit.cc field.cc json.cc json_text.cc object.cc text.cc time.cc
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto simdjson::simdjson)
