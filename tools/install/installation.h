// The names that the chart gives its objects, and a search of the whole cluster for what is ours.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "kube/discovery.h"
#include "kube/object_meta.h"
#include "policy/config.h"

namespace clustermark {

inline constexpr std::string_view kAppName = "clustermark";
inline constexpr std::string_view kAppLabel = "app.kubernetes.io/name";
inline constexpr std::string_view kRegistrationName = "ownership.clustermark.dev";

// Mutating, then validating.
std::array<Resource, 2> RegistrationKinds();
Resource DeploymentKind();

std::size_t CountReady(Json endpoint_slice);

struct InstalledConfig {
  std::string source;
  Result<Config> config;
};

// Fails with 404 if the chart is not installed.
ApiResult<InstalledConfig> FindInstalledConfig(KubeApi& client);

struct InstalledObjects {
  std::vector<ObjectMeta> registrations;
  // Those with clustermark.dev/teardown.
  std::vector<ObjectMeta> held;
  // The rest of what the chart or Helm made.
  std::vector<ObjectMeta> installed;
  std::vector<ListFailure> list_failures;
};

// It lists the metadata of every kind, with the caller's rights.
Result<InstalledObjects> FindInstalledObjects(KubeApi& client);

}  // namespace clustermark
