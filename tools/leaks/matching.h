// Works out which listed resources the cluster uses, directly or through one another.
#pragma once

#include <optional>
#include <span>
#include <vector>
#include "leaks/usage.h"
#include "model/cloud_facts.h"

namespace clustermark {

struct Matching {
  // In the order of the resources.
  std::vector<std::optional<Dependency>> dependencies;
  // The keys of what is in use and in no listing.
  std::set<std::string> unlisted;
};

Matching Match(std::span<const CloudResource> resources, std::span<const Use> uses,
               std::string_view cluster_id);

}  // namespace clustermark
