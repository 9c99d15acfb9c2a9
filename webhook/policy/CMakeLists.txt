clustermark_library(policy
  SOURCES
    config.cc control_plane.cc edits.cc engine.cc rules.cc settings.cc teardown_config.cc
    rules/cluster_id.cc
    rules/destroy_blocker.cc
    rules/destroy_scope.cc
    rules/foreign_owner.cc
  USES model platform)
