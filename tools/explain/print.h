// An explanation for people, and as JSON.
#pragma once

#include <string>
#include "base/printout.h"
#include "explain/explain.h"

namespace clustermark {

struct ExplainReport {
  const Explanation& explanation;
  // The one object that was asked about, or with `is_for_all` each that is overdue.
  std::vector<std::size_t> targets;
  bool is_for_all = false;
  Time now;
  // Appended to each command, so that it reaches the same cluster.
  std::string cluster_arguments;

  bool IsStuck() const { return !explanation.causes().empty(); }
};

// The root causes with their repairs, the chain as a tree, and last what could be forced.
Printout ExplanationAsText(const ExplainReport& report);
std::string ExplanationAsJson(const ExplainReport& report);

// In general, where nothing more is known of this object.
std::vector<std::string> WaitsOf(const PendingFinalizer& finalizer);

}  // namespace clustermark
