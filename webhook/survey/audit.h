// Judges what exists, one object at a time, so that a cluster is never held in memory.
#pragma once

#include "base/time.h"
#include "kube/api.h"
#include "policy/engine.h"
#include "survey/object_source.h"
#include "survey/report.h"

namespace clustermark {

struct AuditOptions {
  Policy policy;
  // A node's drain can take most of an hour.
  Duration stuck_after = std::chrono::hours(1);
  // Besides those that labels show.
  Ids old_ids;
  // Also lists the kinds that only stale-id judges, for which the server has no rights.
  bool reads_other_kinds = false;
};

Result<Report> AuditObjects(ObjectSource& source, const AuditOptions& options);
// Audits a live cluster, which it only reads, and reports teardown kinds that it does not serve.
Result<Report> AuditCluster(KubeApi& client, const AuditOptions& options,
                            const std::stop_token& stop = {});

}  // namespace clustermark
