// Says what destroy matches, and how to list it, on any platform.
#pragma once

#include <string>

#include "model/cluster.h"

namespace clustermark {

// For every platform when the cluster's is unknown.
std::string DestroyGuide(const Cluster& cluster);

// The commands whose output `leaks` reads: of the cluster's cloud, or else of both.
std::string ReadableListings(const Cluster& cluster);

}  // namespace clustermark
