// Says whether a cluster is gone. A wrong `orphaned` invites someone to destroy a running cluster,
// so every doubt gives `unsure`.
#pragma once

#include "orphans/account.h"
#include "orphans/orphans.h"

namespace clustermark {

// Why the listings cannot show that a cluster has no instance. Empty if they can.
std::string WhyInstancesAreUnknown(const Account& account, const Report& report);

// All but its resources. `unknown_instances` is the answer of the above.
FoundCluster Judge(const Footprint& footprint, const Account& account, const Question& question,
                   std::string_view unknown_instances);

}  // namespace clustermark
