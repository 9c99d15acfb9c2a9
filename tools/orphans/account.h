// An account's resources, each given to the clusters that it belongs to.
#pragma once

#include "leaks/graph.h"
#include "leaks/inventory.h"
#include "leaks/owners.h"

namespace clustermark {

// It borrows from the listings.
struct Account {
  // `given` has the place of the listings, and any id that is asked about.
  Account(const Listings& listings, const Cluster& given);

  const Cloud& cloud;
  const Inventory& inventory;
  const Graph graph;
  Owners owners;
  // For each resource, those that keep it from being deleted.
  std::vector<std::vector<std::size_t>> holders;
  // The locks that are on no listed resource, and so may be on any.
  std::vector<std::size_t> locks;
  // For each project or group, an instance with a name such as `master-0` and no cluster's id.
  std::map<std::string_view, const CloudResource*> unowned_masters;
};

}  // namespace clustermark
