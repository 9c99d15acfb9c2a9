// The server's Prometheus metrics. No label takes a value from a request. It hides prometheus-cpp.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "admission/response.h"
#include "base/time.h"

namespace clustermark {

class Metrics {
 public:
  using FindingCounts = std::map<std::pair<std::string_view, Severity>, std::size_t>;

  explicit Metrics(std::string_view version);
  ~Metrics();

  void CountReview(Phase phase, const Review& review, const Response& response,
                   std::chrono::nanoseconds duration);
  void CountRefusal(int status);
  void CountEviction();
  // `certificate` or `config`.
  void CountReloadFailure(std::string_view what);
  void CountTeardown(bool timed_out);
  void SetCertificateExpiry(Time expiry);
  void SetCluster(const Cluster& cluster);
  void SetAudit(const FindingCounts& counts, std::size_t exempted, std::size_t unreadable,
                Time finished);

  // The text exposition format. The arguments are figures that others keep.
  std::string Render(std::size_t open_connections, std::size_t dropped_log_lines);

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace clustermark
