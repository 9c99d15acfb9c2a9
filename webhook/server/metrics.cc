#include "server/metrics.h"
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <array>
#include <atomic>
#include <mutex>
#include "policy/control_plane.h"
#include "policy/rule.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Labels;

constexpr std::array kPhases = {"mutate", "validate"};
// In the order of Kind.
constexpr std::array kKinds = {"Machine",           "MachineSet", "ControlPlaneMachineSet",
                               "IngressController", "ClusterAPI", "other"};
constexpr std::array kOperations = {"CREATE", "UPDATE", "other"};
constexpr std::array kResults = {"denied", "patched", "warned", "allowed"};

std::size_t ResultIndex(const Response& response) {
  if (!response.Allowed()) return 0;
  if (!response.patch.empty()) return 1;
  return response.warnings.empty() ? 3 : 2;
}

std::size_t OperationIndex(const Review& review) {
  if (!review.request) return 2;
  return review.request->old_object ? 1 : 0;
}

Labels FindingLabels(std::string_view rule, Severity severity) {
  return {{"rule", std::string(rule)}, {"severity", std::string(ToString(severity))}};
}

double Seconds(Time time) { return std::chrono::duration<double>(time.time_since_epoch()).count(); }

}  // namespace

struct Metrics::Series {
  Family<Counter>& Counters(const std::string& name, const std::string& help) {
    return prometheus::BuildCounter().Name("clustermark_" + name).Help(help).Register(registry);
  }
  Family<Gauge>& Gauges(const std::string& name, const std::string& help) {
    return prometheus::BuildGauge().Name("clustermark_" + name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  Family<Counter>& reviews = Counters("reviews_total", "Admission reviews answered.");
  Family<Counter>& findings = Counters("findings_total", "Findings in admission reviews.");
  Family<Counter>& refusals = Counters("refused_requests_total", "Requests that were no review.");
  Family<Counter>& reloads = Counters("reload_failures_total", "Changed files that were unusable.");
  Family<Counter>& teardowns = Counters("teardowns_total", "Parents released by teardown.");
  Counter& controller_denials =
      Counters("controller_denials_total", "Denied writes of OpenShift's controllers.").Add({});
  Counter& exempted =
      Counters("exempted_findings_total", "Findings in reviews that an exemption covered.").Add({});
  Counter& evictions =
      Counters("evicted_connections_total", "Idle connections closed to make room.").Add({});
  Counter& dropped_lines =
      Counters("log_lines_dropped_total", "Log lines that found the queue full.").Add({});
  Gauge& connections = Gauges("open_connections", "Connections to the webhook port.").Add({});
  Gauge& expiry =
      Gauges("certificate_expiry_timestamp_seconds", "When the serving certificate ends.").Add({});
  Family<Gauge>& cluster = Gauges("cluster_info", "The id and platform in use.");
  Family<Gauge>& audit_findings = Gauges("audit_findings", "Findings of the last audit.");
  Family<Gauge>& audit_exempted = Gauges("audit_exempted", "Exempted findings of the last audit.");
  Family<Gauge>& audit_unreadable =
      Gauges("audit_unreadable", "Kinds the last audit could not read.");
  Family<Gauge>& audit_time = Gauges("audit_timestamp_seconds", "When the last audit finished.");

  // Looking a series up by its labels would cost more than judging the review.
  std::array<std::atomic<Counter*>,
             kPhases.size() * kKinds.size() * kOperations.size() * kResults.size()>
      review_counters{};
  std::map<std::pair<std::string_view, Severity>, Counter*> finding_counters;
  std::array<prometheus::Histogram*, kPhases.size()> durations{};
  // Set by one thread at a time.
  Gauge* current_cluster = nullptr;
  std::mutex render_mutex;
};

Metrics::Metrics(std::string_view version) : series_(std::make_unique<Series>()) {
  series_->Gauges("build_info", "The release.").Add({{"version", std::string(version)}}).Set(1);
  auto& durations = prometheus::BuildHistogram()
                        .Name("clustermark_review_duration_seconds")
                        .Help("From a review's headers to its answer.")
                        .Register(series_->registry);
  const prometheus::Histogram::BucketBoundaries buckets = {1e-4,  5e-4, 1e-3, 5e-3,
                                                           0.025, 0.1,  1,    5};
  for (std::size_t i = 0; i < kPhases.size(); ++i) {
    series_->durations.at(i) = &durations.Add({{"phase", kPhases.at(i)}}, buckets);
  }
  // These start at zero, or an alert on their increase would miss the first event.
  for (const char* what : {"certificate", "config"}) series_->reloads.Add({{"file", what}});
  for (const char* result : {"finished", "timed_out"}) series_->teardowns.Add({{"result", result}});
  for (const Rule& rule : Rules()) {
    if (!rule.AppliesTo(kAdmission)) continue;
    for (const Severity severity : {Severity::kWarn, Severity::kDeny}) {
      series_->finding_counters[{rule.id, severity}] =
          &series_->findings.Add(FindingLabels(rule.id, severity));
    }
  }
}

Metrics::~Metrics() = default;

void Metrics::CountReview(Phase phase, const Review& review, const Response& response,
                          std::chrono::nanoseconds duration) {
  const auto phase_index = static_cast<std::size_t>(phase);
  const auto kind =
      static_cast<std::size_t>(review.request ? review.request->object.kind() : Kind::kOther);
  const std::size_t operation = OperationIndex(review);
  const std::size_t result = ResultIndex(response);
  std::atomic<Counter*>& counter = series_->review_counters.at(
      ((phase_index * kKinds.size() + kind) * kOperations.size() + operation) * kResults.size() +
      result);
  if (!counter) {
    counter = &series_->reviews.Add({{"phase", kPhases.at(phase_index)},
                                     {"kind", kKinds.at(kind)},
                                     {"operation", kOperations.at(operation)},
                                     {"result", kResults.at(result)}});
  }
  counter.load()->Increment();
  series_->durations.at(phase_index)->Observe(std::chrono::duration<double>(duration).count());
  for (const Finding& finding : response.findings) {
    series_->finding_counters.at({finding.rule, finding.severity})
        ->Increment(static_cast<double>(finding.Count()));
  }
  if (response.exempted > 0) series_->exempted.Increment(static_cast<double>(response.exempted));
  if (!response.Allowed() && review.request && IsPlatformController(*review.request)) {
    series_->controller_denials.Increment();
  }
}

void Metrics::CountRefusal(int status) {
  series_->refusals.Add({{"code", std::to_string(status)}}).Increment();
}

void Metrics::CountEviction() { series_->evictions.Increment(); }

void Metrics::CountReloadFailure(std::string_view what) {
  series_->reloads.Add({{"file", std::string(what)}}).Increment();
}

void Metrics::CountTeardown(bool timed_out) {
  series_->teardowns.Add({{"result", timed_out ? "timed_out" : "finished"}}).Increment();
}

void Metrics::SetCertificateExpiry(Time expiry) { series_->expiry.Set(Seconds(expiry)); }

void Metrics::SetCluster(const Cluster& cluster) {
  Gauge* const next = &series_->cluster.Add({{"id", cluster.id}, {"platform", cluster.platform}});
  next->Set(1);
  Gauge* const previous = std::exchange(series_->current_cluster, next);
  if (previous && previous != next) series_->cluster.Remove(previous);
}

void Metrics::SetAudit(const FindingCounts& counts, std::size_t exempted, std::size_t unreadable,
                       Time finished) {
  for (const Rule& rule : Rules()) {
    for (const Severity severity : {Severity::kWarn, Severity::kDeny}) {
      const auto found = counts.find({rule.id, severity});
      series_->audit_findings.Add(FindingLabels(rule.id, severity))
          .Set(found == counts.end() ? 0 : static_cast<double>(found->second));
    }
  }
  series_->audit_exempted.Add({}).Set(static_cast<double>(exempted));
  series_->audit_unreadable.Add({}).Set(static_cast<double>(unreadable));
  series_->audit_time.Add({}).Set(Seconds(finished));
}

std::string Metrics::Render(std::size_t open_connections, std::size_t dropped_log_lines) {
  const std::scoped_lock lock(series_->render_mutex);
  series_->dropped_lines.Increment(static_cast<double>(dropped_log_lines) -
                                   series_->dropped_lines.Value());
  series_->connections.Set(static_cast<double>(open_connections));
  return prometheus::TextSerializer().Serialize(series_->registry.Collect());
}

}  // namespace clustermark
