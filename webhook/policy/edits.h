// What admission adds to an object: the label, ownership marks and finalizers.
#pragma once

#include <vector>

#include "model/cluster.h"
#include "model/edit.h"
#include "policy/config.h"
#include "policy/request.h"

namespace clustermark {

// On a create, whatever the object lacks. On an update, only what the old object had and the new
// one lost, and never a finalizer. Nothing for a mirror or a terminating object.
std::vector<Edit> Mutate(const Request& request, const Cluster& cluster, const Config& config);

}  // namespace clustermark
