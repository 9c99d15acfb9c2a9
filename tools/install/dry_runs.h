// Sends Machines through the cluster's real admission chain as dry runs, and compares what comes
// back with what the engine expects.
#pragma once

#include <vector>
#include "install/diagnosis.h"
#include "json/tree.h"
#include "kube/api.h"
#include "policy/engine.h"

namespace clustermark {

// A good Machine, a bad one and the control-plane operator's probe. With no providerSpec from one
// of the cluster's own sets, they get a bare one, which OpenShift's own webhook may refuse.
std::vector<Diagnosis> TryMachines(KubeApi& client, const Policy& policy, JsonTree provider_spec);

}  // namespace clustermark
