clustermark_library(installation
  SOURCES doctor.cc dry_runs.cc installation.cc registration.cc serving.cc uninstall.cc
  USES kube policy
  PRIVATE audit manifest nlohmann_json::nlohmann_json teardown)

# doctor compares the stored registrations with the shipped ones.
set(manifest "${PROJECT_SOURCE_DIR}/deploy/clustermark.yaml")
file(READ "${manifest}" shipped_manifest)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
configure_file(shipped.h.in "${CMAKE_CURRENT_BINARY_DIR}/include/install/shipped.h" @ONLY)
target_include_directories(installation PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
