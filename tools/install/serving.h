// Checks that the API server has a webhook to call, and can trust it.
#pragma once

#include <span>
#include "base/time.h"
#include "install/diagnosis.h"
#include "json/json.h"
#include "kube/api.h"

namespace clustermark {

Diagnosis CheckEndpoints(KubeApi& client, Json client_config);

// Against the Secret that the Deployment mounts. Without a Deployment, it is skipped.
Diagnosis CheckCertificate(KubeApi& client, std::span<const Json> webhooks, Json deployment,
                           Time now);

}  // namespace clustermark
