// Whose destroy would delete a cloud resource, by the installer's own tests.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "leaks/cloud_resource.h"
#include "model/cluster.h"
#include "platform/marks.h"

namespace clustermark {

struct Ownership {
  // It has one of the marks that this cluster's destroy looks for.
  bool marked = false;
  bool named = false;
  // It is marked to survive this cluster.
  bool shared = false;
  bool has_legacy_mark = false;
  // Where it is, if destroy does not look there: `region "eu-west-1"`.
  std::string out_of_scope;
  // Other clusters' marks, which borrow from the resource.
  std::vector<std::pair<Tag, Claim>> foreign;

  bool IsDestroyed() const { return (marked || named) && out_of_scope.empty(); }
};

Ownership OwnershipOf(const CloudResource& resource, const Cluster& cluster);

// The key of the mark that this cluster would put on it.
std::string CloudMarkKey(const CloudResource& resource, const Cluster& cluster);

// The one of these clusters whose destroy would take it by its name alone. Empty if none.
std::string_view ClaimedByName(const CloudResource& resource,
                               const std::set<std::string_view>& cluster_ids);

}  // namespace clustermark
