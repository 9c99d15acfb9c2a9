// One run of destroy, played through on the listed resources, and what the rules say of it.
#pragma once

#include "leaks/fates.h"
#include "survey/report.h"

namespace clustermark {

// It borrows from all that it is given.
struct Forecast {
  Forecast(const Cloud& on_cloud, const Cluster& of_cluster,
           std::span<const CloudResource> resources, std::span<const Use> uses);

  ResourceFate FateOf(std::size_t index) const;
  // The commands that delete ccoctl's identities, which destroy leaves.
  std::set<std::string> CcoctlCommands() const;

  const Cloud& cloud;
  const Cluster& cluster;
  const Graph graph;
  // Both are in the order of the resources.
  const std::vector<Assessment> assessments;
  const std::vector<Prediction> predictions;
};

// Adds each resource with its fate and findings, in their order, and says what cannot be known.
void JudgeForecast(const Forecast& forecast, const Usage& usage, const Policy& policy,
                   Report& report);

}  // namespace clustermark
