// Turns the findings' intentions into commands for the admin to review. It tries them out on the
// model first, so that no repair makes destroy block.
#pragma once

#include "base/printout.h"
#include "leaks/cloud.h"
#include "leaks/fates.h"

namespace clustermark {

struct Repair {
  std::string comment;
  // Quoted for a shell.
  std::vector<std::string> commands;
  // Only the admin can say whether it is right, so it is commented out.
  bool needs_decision = false;
};

// The facts that the findings were drawn from.
struct Forecast {
  const Cloud& cloud;
  const Cluster& cluster;
  const Graph& graph;
  std::span<const Assessment> assessments;
  std::span<const Prediction> predictions;
};

// `judged` is in the order of the resources. A finding whose remedy would not work gets another.
std::vector<Repair> PlanRepairs(const Forecast& forecast, std::span<Judged> judged);

// It ends with what the report does not cover.
Printout AsScript(std::span<const Repair> repairs, const Report& report);

}  // namespace clustermark
