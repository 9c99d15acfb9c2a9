// Checks a live installation. It changes nothing.
#pragma once

#include <optional>
#include <vector>
#include "install/diagnosis.h"
#include "kube/api.h"
#include "model/cluster.h"
#include "policy/config.h"

namespace clustermark {

struct DoctorOptions {
  Result<Cluster> cluster;
  // In place of the installation's ConfigMap.
  std::optional<Config> config;
  Time now;
};

Result<std::vector<Diagnosis>> Diagnose(KubeApi& client, const DoctorOptions& options);

}  // namespace clustermark
