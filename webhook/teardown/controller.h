// Runs the config's teardown entries, and follows changes to them.
#pragma once

#include <stop_token>
#include <thread>
#include <vector>
#include "policy/teardown_config.h"
#include "teardown/reconciler.h"

namespace clustermark {

class TeardownController {
 public:
  explicit TeardownController(TeardownContext context) : context_(std::move(context)) {}

  // For one thread at a time. It also takes our finalizer off the objects of present and earlier
  // parent kinds that no entry covers, as far as its rights reach.
  void Apply(const std::vector<TeardownEntry>& entries);

 private:
  void FreeAbandoned(const Collection& kind, const std::stop_token& stop) const;

  const TeardownContext context_;
  std::vector<TeardownEntry> entries_;
  // Every parent collection since the start.
  std::vector<Collection> known_;
  // False while a job of `entries_` could not be started.
  bool is_running_ = true;
  std::vector<std::jthread> jobs_;
};

}  // namespace clustermark
