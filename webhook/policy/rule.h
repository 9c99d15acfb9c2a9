// A rule is an id and a plain function. It knows nothing of modes, exemptions or updates.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/cluster.h"
#include "model/finding.h"
#include "model/object.h"
#include "platform/platform.h"

namespace clustermark {

struct Subject {
  const Object& object;
  const Cluster& cluster;
  const Platform& platform;
  // It exists already, which changes the remedy and nothing else.
  bool live = false;
};

struct Rule {
  std::string_view id;
  std::string_view summary;
  // Null for a rule of audit or leaks, which needs more than one object to go by.
  std::vector<Finding> (*check)(const Subject&) = nullptr;
};

std::span<const Rule> Rules();

}  // namespace clustermark
