clustermark_library(audit
  SOURCES audit.cc auditor.cc backfill.cc dump.cc existing.cc
  USES check kube policy report
  PRIVATE admission teardown)
