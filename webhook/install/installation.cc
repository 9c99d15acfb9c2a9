#include "install/installation.h"

#include <algorithm>

#include "kube/survey.h"
#include "model/names.h"

namespace clustermark {
namespace {

// Only the chart's own kinds: a BuildConfig or ImageStream of the admin's may have the label too.
constexpr auto kChartKinds = std::to_array<std::string_view>({
    "certificates.cert-manager.io",
    "clusterrolebindings.rbac.authorization.k8s.io",
    "clusterroles.rbac.authorization.k8s.io",
    "configmaps",
    "deployments.apps",
    "issuers.cert-manager.io",
    "namespaces",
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

Result<Footprint> FindFootprint(KubeClient& client) {
  const auto discovery = Discover(client);
  if (!discovery) return std::unexpected(discovery.error().message);
  const std::vector<Query> queries = EveryKind(*discovery, "", {"list", "patch", "delete"});
  std::vector<Footprint> parts(queries.size());
  Footprint footprint{.gaps = discovery->gaps};
  footprint.gaps.append_range(Survey(client, queries, [&](std::size_t i, Json object) {
    const Resource& resource = queries[i].resource;
    const Json metadata = object["metadata"];
    const auto add_to = [&](std::vector<Stored>& list) {
      list.push_back(Stored::Of(resource, object));
    };
    if (metadata["finalizers"].HasItem(kTeardownFinalizer)) add_to(parts[i].held);
    if (IsInstalled(resource.FullName(), metadata)) add_to(parts[i].installed);
    if (metadata["name"].Text() == kRegistrationName &&
        std::ranges::contains(RegistrationKinds(), resource)) {
      add_to(parts[i].registrations);
    }
  }));
  for (const Footprint& part : parts) {
    footprint.registrations.append_range(part.registrations);
    footprint.held.append_range(part.held);
    footprint.installed.append_range(part.installed);
  }
  return footprint;
}

}  // namespace clustermark
