// The forms that a search for orphans can take.
#pragma once

#include "base/printout.h"
#include "orphans/orphans.h"

namespace clustermark {

// A line for each cluster; or, for the one that was asked about, what is left of it.
Printout OrphansAsText(const Orphans& orphans, Time now);
// Prints a cluster at a time, since a large account's report is tens of megabytes.
void PrintOrphansAsJson(const Orphans& orphans, const std::function<void(const Printout&)>& print);

// The metadata.json with which destroy removes the cluster that was asked about. It is refused
// unless that is certainly an orphan, and its destroy harms no other.
Result<std::string> AsMetadata(const Orphans& orphans);

}  // namespace clustermark
