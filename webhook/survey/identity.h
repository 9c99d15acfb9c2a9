// Asks a live cluster for its id.
#pragma once

#include "kube/client.h"
#include "model/cluster.h"

namespace clustermark {

// Selects `infrastructures.config.openshift.io/cluster`.
Query InfrastructureQuery();

// The id is as found, and may be empty. Without the object, the error is 404.
ApiResult<Cluster> FetchCluster(KubeClient& client);

}  // namespace clustermark
