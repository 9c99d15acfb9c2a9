// Says what destroy matches, and how to list it, on any platform.
#pragma once

#include "base/printout.h"
#include "model/cluster.h"

namespace clustermark {

// For every platform when the cluster's is unknown.
Printout DestroyGuide(const Cluster& cluster);

// The commands whose output `leaks` reads: of the cluster's cloud, or else of each.
Printout ReadableListings(const Cluster& cluster);

}  // namespace clustermark
