// What can be said of an object that exists already, beyond the rules of admission. All pure.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/time.h"
#include "policy/engine.h"

namespace clustermark {

// What admission would have added, had it been there. No metadata mark for an object that is
// not this cluster's, whatever the config tolerates: that would vouch for it.
std::vector<Edit> MissingEdits(const Object& object, const Policy& policy);

std::vector<Finding> MissingMarks(const Object& object, std::span<const Edit> missing,
                                  const Cluster& cluster);
std::vector<Finding> MissingFinalizers(std::span<const Edit> missing);
std::vector<Finding> StuckFinalizers(const Object& object, Time since_before);

// Why a MachineSet's next Machine would be denied under `mode: enforce`, as fields of the set. An
// exemption for the set need not cover its Machines, which have other names and another requester.
Verdict DenialsOfNextMachine(const Object& set, const Policy& policy);

// A sentence on what owns it. Empty for an unowned object of a kind that usually is.
std::string OwnerNote(const Object& object);

}  // namespace clustermark
