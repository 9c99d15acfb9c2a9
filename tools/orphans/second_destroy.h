// What destroy would do if it were run again for a cluster that is gone.
#pragma once

#include "orphans/account.h"
#include "orphans/orphans.h"

namespace clustermark {

// The fates of the cluster's own resources. It looks only at them and at what they touch, so that
// all clusters together cost no more than the account.
std::vector<ResourceFate> FatesOf(const Footprint& footprint, const Account& account);

// Plays it on the whole account, and fills in the resources of `asked`. `all` has every cluster.
SecondDestroy PlayDestroy(const Footprint& footprint, const Account& account,
                          std::span<const FoundCluster> all, FoundCluster& asked, Report& report);

}  // namespace clustermark
