// Forecasts what destroy would do to the listed resources, and judges that. It calls no cloud.
#pragma once

#include "base/printout.h"
#include "leaks/inventory.h"
#include "leaks/repairs.h"
#include "leaks/usage.h"

namespace clustermark {

struct Leaks {
  Report report;
  std::vector<Repair> repairs;
  // The commands that delete ccoctl's identities, which destroy leaves.
  std::set<std::string> ccoctl;
};

// `is_id_confirmed` says that the objects' own cluster has the policy's id. Otherwise the id must
// be borne out, since marking another cluster's instances would hand them to this one's destroy.
Result<Leaks> FindLeaks(Listings listings, const Usage& usage, const Policy& policy,
                        bool is_id_confirmed);

// What to say of one of those commands.
std::string CcoctlAdvice(std::string_view command);

// How many resources go, stay and block; then the findings, with each remedy once.
Printout LeaksAsText(const Leaks& leaks, bool colour);

}  // namespace clustermark
