// Finds parents' children in the cluster.
#pragma once

#include <map>
#include <set>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "kube/discovery.h"
#include "kube/object_meta.h"
#include "policy/teardown_config.h"

namespace clustermark {

// Fails with 404 if the kind is not served in any version, and with 400 if its scope is not the
// configured one: a query would then reach too far.
ApiResult<Resource> ResourceOf(const Collection& collection, const Discovery& discovery);

// The parent and child kinds that teardown cannot work on, each with the cause and the remedy.
std::vector<ListFailure> UnusableKinds(std::span<const TeardownEntry> entries,
                                       const Discovery& discovery);

// Selects the metadata of a collection's objects. It fails as ResourceOf does.
ApiResult<Query> QueryFor(KubeApi& client, const Collection& collection,
                          const std::stop_token& stop);

// What still stands in a parent's way.
struct Leftovers {
  // Children, or kinds that could not be listed, each with any cause.
  std::vector<std::string> names;
  // A list or a delete failed with a transient error, so a child may not have been told to go.
  bool worth_retrying = false;
};

struct Children {
  // By the parent's name.
  std::map<std::string, std::vector<ObjectMeta>, std::less<>> of;
  Leftovers unlisted;
  // Kinds that cannot be listed until the admin corrects the config or the server's rights.
  std::vector<std::string> faults;
};

// One live list for each kind, however many parents there are.
Children ListChildren(KubeApi& client, const TeardownEntry& entry,
                      const std::set<std::string>& parents, const std::stop_token& stop);

}  // namespace clustermark
