# Finds every library, and names all the missing ones in one message.
set(missing_packages "")
macro(clustermark_find package)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    list(APPEND missing_packages "${package} ${ARGN}")
  endif()
endmacro()

clustermark_find(Threads)
clustermark_find(OpenSSL 3.0)
clustermark_find(CLI11 2.5)
clustermark_find(fmt 11)
clustermark_find(nlohmann_json 3.12)
clustermark_find(prometheus-cpp)
clustermark_find(simdjson)
clustermark_find(spdlog 1.15)
# libyaml installs no CMake package. Its static library is the faster one.
find_library(libyaml_LIBRARY NAMES libyaml.a yaml)
find_path(libyaml_INCLUDE_DIR yaml.h)
if(libyaml_LIBRARY AND libyaml_INCLUDE_DIR)
  add_library(libyaml::libyaml UNKNOWN IMPORTED)
  set_target_properties(libyaml::libyaml PROPERTIES
    IMPORTED_LOCATION "${libyaml_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${libyaml_INCLUDE_DIR}")
else()
  list(APPEND missing_packages "libyaml 0.2.5")
endif()
# These two packages call only their own minor version compatible, so the floor is checked here.
clustermark_find(httplib)
# lib/http/request_loop.cc goes beyond cpp-httplib's public API, so read it before allowing more.
if(httplib_FOUND AND
    (httplib_VERSION VERSION_LESS 0.43.2 OR httplib_VERSION VERSION_GREATER_EQUAL 0.44))
  list(APPEND missing_packages "httplib from 0.43.2, below 0.44 (found ${httplib_VERSION})")
endif()
if(simdjson_FOUND AND simdjson_VERSION VERSION_LESS 4.6)
  list(APPEND missing_packages "simdjson 4.6 (found ${simdjson_VERSION})")
endif()
if(BUILD_TESTING)
  clustermark_find(GTest)
  clustermark_find(rapidcheck)
endif()

if(missing_packages)
  list(JOIN missing_packages "\n  " missing_text)
  message(FATAL_ERROR "These packages are missing or of another version:\n  ${missing_text}\n"
    "Install them, or name their prefix in CMAKE_PREFIX_PATH, or run ./dev build, which fetches "
    "them. -DBUILD_TESTING=OFF needs neither GTest nor rapidcheck.")
endif()
