// Compares a cloud's listing with what the cluster uses. It is pure, and calls no cloud.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "leaks/usage.h"
#include "policy/engine.h"

namespace clustermark {

// For the admin to review, never run by clustermark.
struct Repair {
  std::string comment;
  // Quoted for a shell. Empty when no command would help.
  std::string command;
  // Only the admin can say whether it is right, so it is commented out.
  bool needs_decision = false;
};

struct Leaks {
  Report report;
  std::vector<Repair> repairs;
  // Something that the cluster uses already has this id's mark or name.
  bool confirms_id = false;
};

Leaks FindLeaks(std::span<const CloudResource> resources, const Usage& usage, const Policy& policy);

}  // namespace clustermark
