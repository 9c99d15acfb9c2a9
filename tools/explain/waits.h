// Reads from an object what its finalizer's controller is probably waiting for. Each gives
// phrases, or none when the object shows nothing in particular.
#pragma once

#include "explain/finalizers.h"

namespace clustermark {

std::vector<std::string> MachineWaits(const Evidence& evidence);
std::vector<std::string> ClusterApiWaits(const Evidence& evidence);
std::vector<std::string> IngressWaits(const Evidence& evidence);
std::vector<std::string> ManagedClusterWaits(const Evidence& evidence);
std::vector<std::string> AddOnWaits(const Evidence& evidence);

}  // namespace clustermark
