// An explanation as a tree for people, and as JSON.
#pragma once

#include <string>
#include "base/printout.h"
#include "explain/explain.h"

namespace clustermark {

struct ExplainStyle {
  Time now;
  // Appended to each `release` command, so that it reaches the same cluster.
  std::string cluster_arguments;
};

Printout ExplanationAsText(const Explanation& explanation, const ExplainStyle& style);
std::string ExplanationAsJson(const Explanation& explanation, const ExplainStyle& style);

}  // namespace clustermark
