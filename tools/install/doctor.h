// Checks a live installation. It changes nothing.
#pragma once

#include <optional>
#include <vector>

#include "install/diagnosis.h"
#include "kube/client.h"
#include "policy/engine.h"

namespace clustermark {

struct DoctorOptions {
  Result<Cluster> cluster;
  // In place of the installation's ConfigMap.
  std::optional<Config> config;
  Time now;
};

Result<std::vector<Diagnosis>> Diagnose(KubeClient& client, const DoctorOptions& options);

}  // namespace clustermark
