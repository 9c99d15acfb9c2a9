// Finds parents' children in the cluster.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "kube/client.h"
#include "kube/stored.h"
#include "policy/teardown_config.h"

namespace clustermark {

// The metadata of a collection's objects. Fails with 404 if the kind is not served in any version,
// and otherwise if its scope is not the configured one: the query would then reach too far.
ApiResult<Query> QueryFor(KubeClient& client, const Collection& collection,
                          const std::stop_token& stop);

// What still stands in a parent's way.
struct Leftovers {
  // Children, or kinds that could not be listed, each with any cause.
  std::vector<std::string> names;
  // A list or a delete failed for a passing reason, so a child may not have been told to go.
  bool worth_retrying = false;
};

struct Children {
  // By the parent's name.
  std::map<std::string, std::vector<Stored>, std::less<>> of;
  Leftovers unread;
};

// One live list for each kind, however many parents there are.
Children ListChildren(KubeClient& client, const TeardownEntry& entry,
                      const std::set<std::string>& parents, const std::stop_token& stop);

}  // namespace clustermark
