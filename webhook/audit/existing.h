// What can be said of an object that exists already, beyond the rules of admission. All pure.
#pragma once

#include <vector>

#include "model/time.h"
#include "policy/engine.h"

namespace clustermark {

// What admission would have added, had it been there. Nothing for an object that is not this
// cluster's, whatever the config tolerates: marking it would vouch for it.
std::vector<Edit> MissingEdits(const Object& object, const Policy& policy);

std::vector<Finding> MissingMarks(const Object& object, std::span<const Edit> missing,
                                  const Cluster& cluster);
std::vector<Finding> MissingFinalizers(std::span<const Edit> missing);
std::vector<Finding> StuckFinalizers(const Object& object, Time since_before);

// A MachineSet whose Machines would be denied under `mode: enforce`.
bool CannotCreateMachines(const Object& set, const Policy& policy);

// A sentence on what owns it.
std::string OwnerNote(const Object& object);

}  // namespace clustermark
