// Plays destroy through: what it matches, what goes along with that, and what then cannot go.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"

namespace clustermark {

struct Prediction {
  Fate fate = Fate::kSurvives;
  // The resource whose deletion takes this one along, whether or not it is matched too.
  std::optional<std::size_t> container;
  // For one that blocks: the resource that holds it, unless its own obstacle is the cause.
  std::optional<std::size_t> holder;
  // For one that blocks: the first in that chain of holders that is to be deleted.
  std::size_t first_blocked = 0;
};

// `matched` says what destroy matches, which a repair may change. It takes linear time.
std::vector<Prediction> Predict(const Graph& graph, std::span<const Assessment> assessments,
                                const std::vector<bool>& matched);

// A clause that gives the reason for a resource's fate.
std::string ReasonFor(std::size_t index, const Graph& graph,
                      std::span<const Assessment> assessments,
                      std::span<const Prediction> predictions);
// A clause that says how to make `holder` let go of `held`.
std::string HowToRelease(const CloudResource& holder, const CloudResource& held);
// For a resource that blocks: a sentence on how to clear the first cause.
std::string RemedyFor(std::size_t index, const Graph& graph,
                      std::span<const Assessment> assessments,
                      std::span<const Prediction> predictions);

}  // namespace clustermark
