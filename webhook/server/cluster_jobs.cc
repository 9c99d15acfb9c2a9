#include "server/cluster_jobs.h"

#include <malloc.h>

#include <algorithm>

#include "kube/watch.h"
#include "platform/infrastructure.h"
#include "survey/audit.h"
#include "survey/identity.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// False if it should soon be tried again.
bool AuditOnce(const ClusterJobs& jobs, const std::stop_token& stop) {
  AuditOptions options{*jobs.policy.Get()};
  options.policy.now = std::chrono::system_clock::now();
  // Only counts are exported.
  options.policy.findings_kept = 1;
  if (options.policy.cluster.id.empty()) return false;
  const Result<Report> report = AuditCluster(jobs.client, options, stop);
  if (stop.stop_requested()) return false;
  if (!report) {
    jobs.log.Warn("cannot audit", {{"error", report.error()}});
    return false;
  }
  Metrics::FindingCounts counts;
  for (const Judged& object : report->judged) {
    for (const Entry& entry : object.entries) {
      counts[{entry.finding.rule, entry.finding.severity}] += entry.finding.Count();
    }
  }
  jobs.metrics.SetAudit(counts, report->Exempted(), report->Unreadable(),
                        std::chrono::system_clock::now());
  jobs.log.Info("audited", {{"summary", report->Summary()},
                            {"error", report->errors.empty() ? "" : report->errors[0].message}});
  return true;
}

}  // namespace

void ClusterJobs::FollowIdentity(const std::stop_token& stop) const {
  const auto keep = [&](std::string_view cause) {
    log.Warn("keeping the last good id", {{"id", policy.Get()->cluster.id}, {"error", cause}});
  };
  const auto on_change = [&](Json infrastructure, bool deleted) {
    const Cluster cluster = ReadCluster(infrastructure).value_or(Cluster());
    const Result<> usable =
        deleted ? Fail("the Infrastructure was deleted") : ValidateClusterId(cluster.id);
    if (!usable) keep(usable.error());
    if (!usable || cluster == policy.Get()->cluster) return;
    policy.Replace(&Policy::cluster, cluster);
    metrics.SetCluster(cluster);
    log.Info("the cluster changed", {{"id", cluster.id}, {"platform", cluster.platform}});
  };
  ListAndWatch(
      client, InfrastructureQuery(),
      {.on_change = on_change, .on_error = [&](const ApiError& error) { keep(error.message); }},
      stop);
}

void ClusterJobs::AuditEvery(Duration interval, const std::stop_token& stop) const {
  Duration wait{};
  while (Sleep(stop, wait)) {
    wait =
        AuditOnce(*this, stop) ? interval : std::min<Duration>(interval, std::chrono::minutes(1));
    // Or the report's memory would stay resident until the next audit.
    malloc_trim(0);
  }
}

}  // namespace clustermark
