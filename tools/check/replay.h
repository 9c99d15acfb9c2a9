// Runs recorded fixtures, and bare AdmissionReviews, through the engine.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>
#include "scan/sources.h"
#include "survey/report.h"

namespace clustermark {

struct ReplayOptions {
  // In place of what each fixture recorded.
  std::optional<Cluster> cluster;
  std::optional<Config> config;
  // For a bare review, which records no cluster. Called at most once.
  std::function<Result<Cluster>()> find_cluster;
  // Rewrite the fixtures whose responses differ.
  bool update = false;
  // For a review that records no time.
  Time now;
};

struct Replayed {
  std::string file;
  // Of a fixture: how the response differs from the recorded one.
  std::vector<std::string> differences;
  // Of a bare review: the answer, and its denial.
  std::string answer;
  std::string denial;
  std::size_t exempted = 0;
};

struct Replay {
  std::vector<Replayed> reviews;
  // Only its skipped count and errors are used.
  Report report;
};

Replay ReplayFiles(std::span<const Source> sources, const ReplayOptions& options);

}  // namespace clustermark
