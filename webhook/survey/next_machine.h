// Judges the Machine that a MachineSet would create next.
#pragma once

#include "model/object.h"
#include "policy/engine.h"

namespace clustermark {

// The denials that the Machine would get under `mode: enforce`, as fields of the set. An exemption
// for the set need not cover its Machines, which have other names and another requester.
Verdict DenialsOfNextMachine(const Object& set, const Policy& policy);

}  // namespace clustermark
