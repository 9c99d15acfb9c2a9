clustermark_library(manifest
  SOURCES document.cc json_index.cc objects.cc settings_files.cc sources.cc yaml_builder.cc yaml_reader.cc yaml_scalar.cc
    yaml_writer.cc
  USES model policy system
  PRIVATE simdjson::simdjson yaml-cpp::yaml-cpp)
