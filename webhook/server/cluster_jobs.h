// The server's background work against the API server. Each job returns when it is stopped.
#pragma once

#include <stop_token>
#include "kube/api.h"
#include "server/live.h"
#include "server/metrics.h"
#include "system/log.h"

namespace clustermark {

struct ClusterJobs {
  // Keeps the policy's cluster current, and the last good one while the API server is away.
  void FollowIdentity(const std::stop_token& stop) const;
  // Exports counts by rule, and writes nothing to the cluster.
  void AuditEvery(Duration interval, const std::stop_token& stop) const;

  KubeApi& client;
  Live<Policy>& policy;
  Metrics& metrics;
  const Log& log;
};

}  // namespace clustermark
