clustermark_library(report USES survey)
clustermark_library(scan USES survey yaml)
clustermark_library(check USES scan PRIVATE recording)
clustermark_library(backfill USES kube policy)
clustermark_library(leaks USES report scan PRIVATE OpenSSL::Crypto)
clustermark_library(orphans USES leaks)
clustermark_library(explain USES kube model)
clustermark_library(install USES kube policy PRIVATE settings survey teardown yaml)
clustermark_library(cli
  PRIVATE backfill certs check CLI11::CLI11 explain install leaks orphans server settings)

# doctor compares the stored registrations with the shipped ones.
set(manifest "${PROJECT_SOURCE_DIR}/deploy/clustermark.yaml")
file(READ "${manifest}" shipped_manifest)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${manifest}")
configure_file(install/shipped.h.in generated/install/shipped.h @ONLY)
configure_file(cli/version.h.in generated/cli/version.h)
foreach(name cli install)
  target_include_directories(clustermark_${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
endforeach()

add_executable(clustermark cli/main.cc)
clustermark_uses(clustermark PRIVATE cli)
set_target_properties(clustermark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
