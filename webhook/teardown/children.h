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

struct Children {
  // By the parent's name.
  std::map<std::string, std::vector<Stored>, std::less<>> of;
  // Kinds that could not be listed, each with its cause.
  std::vector<std::string> unread;
};

// One live list for each kind, however many parents there are.
Children ListChildren(KubeClient& client, const TeardownEntry& entry,
                      const std::set<std::string>& parents, const std::stop_token& stop);

}  // namespace clustermark
