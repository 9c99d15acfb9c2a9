#include "install/installation.h"
#include <algorithm>
#include "base/object_name.h"
#include "kube/list_many.h"
#include "model/names.h"
#include "settings/settings_files.h"

namespace clustermark {
namespace {

// Only the chart's own kinds: a BuildConfig or ImageStream of the admin's may have the label too.
// Never the namespace, which may hold more than ours.
constexpr auto kChartKinds = std::to_array<std::string_view>({
    "certificates.cert-manager.io",
    "clusterrolebindings.rbac.authorization.k8s.io",
    "clusterroles.rbac.authorization.k8s.io",
    "configmaps",
    "deployments.apps",
    "issuers.cert-manager.io",
    "networkpolicies.networking.k8s.io",
    "poddisruptionbudgets.policy",
    "prometheusrules.monitoring.coreos.com",
    "rolebindings.rbac.authorization.k8s.io",
    "roles.rbac.authorization.k8s.io",
    "secrets",
    "serviceaccounts",
    "servicemonitors.monitoring.coreos.com",
    "services",
});

bool IsInstalled(const std::string& kind, Json metadata) {
  const Json labels = metadata["labels"];
  // A release of another name may hold other charts too.
  if (kind == "secrets" && labels["owner"].Text() == "helm")
    return labels["name"].Text() == kAppName;
  return labels[kAppLabel].Text() == kAppName && metadata["name"].Text().starts_with(kAppName) &&
         std::ranges::contains(kChartKinds, kind);
}

}  // namespace

std::array<Resource, 2> RegistrationKinds() {
  const std::string version = "admissionregistration.k8s.io/v1";
  return {{{version, "MutatingWebhookConfiguration", "mutatingwebhookconfigurations", false},
           {version, "ValidatingWebhookConfiguration", "validatingwebhookconfigurations", false}}};
}

Resource DeploymentKind() { return {"apps/v1", "Deployment", "deployments"}; }

std::size_t CountReady(Json endpoint_slice) {
  return std::ranges::count_if(endpoint_slice["endpoints"].Items(), [](Json endpoint) {
    const Json ready = endpoint["conditions"]["ready"];
    return ready.IsUnset() || ready.IsTrue();
  });
}

ApiResult<InstalledConfig> FindInstalledConfig(KubeApi& client) {
  // Only an admin can write this binding, while anyone can make a ConfigMap of our name.
  const Resource bindings{"rbac.authorization.k8s.io/v1", "ClusterRoleBinding",
                          "clusterrolebindings", false};
  const auto binding = client.Get(bindings.Path({}, kAppName));
  if (!binding) return Propagate(binding);
  const JsonItems subjects = binding->root()["subjects"].Items();
  const std::string_view name_space = subjects.empty() ? "" : subjects.front()["namespace"].Text();
  const auto map = client.Get(Resource{"v1", "ConfigMap", "configmaps"}.Path(name_space, kAppName));
  if (!map) return Propagate(map);
  const std::string source = DescribeObject("ConfigMap", name_space, kAppName);
  return InstalledConfig{
      source, ParseConfigText(std::string(map->root()["data"]["config.yaml"].Text()), source)};
}

Result<InstalledObjects> FindInstalledObjects(KubeApi& client) {
  const auto discovery = Discover(client);
  if (!discovery) return std::unexpected(discovery.error().message);
  const std::vector<Query> queries = EveryKind(*discovery, "", {"list", "update", "delete"});
  std::vector<InstalledObjects> parts(queries.size());
  InstalledObjects installation{.list_failures = discovery->list_failures};
  installation.list_failures.append_range(
      ListMany(client, queries, [&](std::size_t i, Json object) {
        const Resource& resource = queries[i].resource;
        const Json metadata = object["metadata"];
        const auto add_to = [&](std::vector<ObjectMeta>& list) {
          list.push_back(ObjectMeta::Of(resource, object));
        };
        if (metadata["finalizers"].HasItem(kTeardownFinalizer)) add_to(parts[i].held);
        if (IsInstalled(resource.FullName(), metadata)) add_to(parts[i].installed);
        if (metadata["name"].Text() == kRegistrationName &&
            std::ranges::contains(RegistrationKinds(), resource)) {
          add_to(parts[i].registrations);
        }
      }));
  // Stopping the server behind a registration that was not seen would lock everyone out.
  const auto [mutating, validating] = RegistrationKinds();
  for (const auto& [what, cause] : installation.list_failures) {
    for (const Resource& kind : {mutating, validating, DeploymentKind()}) {
      if (what != kind.FullName() && what != kind.api_version) continue;
      return Fail("this needs a cluster admin's view, and {} cannot be listed: {}", what, cause);
    }
  }
  for (const InstalledObjects& part : parts) {
    installation.registrations.append_range(part.registrations);
    installation.held.append_range(part.held);
    installation.installed.append_range(part.installed);
  }
  return installation;
}

}  // namespace clustermark
