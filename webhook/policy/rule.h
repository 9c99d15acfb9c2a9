// A rule is an id and a plain function. It knows nothing of modes, exemptions or updates.
#pragma once

#include <functional>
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

// Takes a rule's findings one at a time. It gives the finding for the rule to put into words, or
// null if that one is only counted: an object can have a million faults.
using AddFinding =
    std::function<Finding*(Severity severity, const FieldPath& field, std::string_view value)>;

struct Rule {
  std::string_view id;
  std::string_view summary;
  // Null for a rule of audit or leaks, which needs more than one object to go by.
  void (*check)(const Subject&, const AddFinding&) = nullptr;
  // The fields that can change what it finds in a stored object. The chart's registrations must
  // send every update of these.
  std::vector<std::string_view> reads;
};

std::span<const Rule> Rules();

}  // namespace clustermark
