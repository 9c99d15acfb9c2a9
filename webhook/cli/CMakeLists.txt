clustermark_library(cli
  SOURCES
    app.cc identity_flags.cc output.cc report_flags.cc
    commands/certs.cc
    commands/check.cc
    commands/mutate.cc
    commands/replay.cc
    commands/serve.cc
  PRIVATE certs check CLI11::CLI11 kube server)
configure_file(version.h.in "${CMAKE_CURRENT_BINARY_DIR}/include/cli/version.h")
target_include_directories(cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
