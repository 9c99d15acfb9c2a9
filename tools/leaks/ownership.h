// Whose destroy would delete a cloud resource, by the installer's own tests.
#pragma once

#include <set>
#include <string>
#include "leaks/cloud_resource.h"
#include "model/cloud_facts.h"
#include "model/cluster.h"

namespace clustermark {

Ownership OwnershipOf(const CloudResource& resource, const Cluster& cluster);

// The key of the mark that this cluster would put on it.
std::string CloudMarkKey(const CloudResource& resource, const Cluster& cluster);

// The one of these clusters whose destroy would take it by its name alone. Empty if none.
std::string_view ClaimedByName(const CloudResource& resource,
                               const std::set<std::string_view>& cluster_ids);

}  // namespace clustermark
