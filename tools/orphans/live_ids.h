// Reads the ids of the clusters that are known to run.
#pragma once

#include <set>
#include <string>
#include "base/result.h"

namespace clustermark {

// From a plain list, or from Infrastructures, Hive's ClusterDeployments, HostedClusters and
// metadata.json files. A file that gives no id is refused, since a failed command leaves one.
Result<std::set<std::string, std::less<>>> ReadLiveIds(const std::string& path);

}  // namespace clustermark
