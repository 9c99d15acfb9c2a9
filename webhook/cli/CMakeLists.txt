clustermark_library(cli
  SOURCES
    app.cc complete.cc identity_flags.cc output.cc report_flags.cc target_flags.cc
    commands/audit.cc
    commands/backfill.cc
    commands/certs.cc
    commands/check.cc
    commands/completion.cc
    commands/doctor.cc
    commands/explain.cc
    commands/leaks.cc
    commands/mutate.cc
    commands/release.cc
    commands/replay.cc
    commands/serve.cc
    commands/uninstall.cc
  PRIVATE audit certs check CLI11::CLI11 explain installation inventory kube server)
configure_file(version.h.in "${CMAKE_CURRENT_BINARY_DIR}/include/cli/version.h")
target_include_directories(cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
