#include "explain/finalizers.h"

#include "base/text.h"
#include "kube/resource.h"
#include "model/names.h"

namespace clustermark {
namespace {

Json Condition(const Object& object, std::string_view type) {
  for (const Json condition : object.root().value["status"]["conditions"].Items()) {
    if (condition["type"].Text() == type) return condition;
  }
  return {};
}

std::string NeverIn(std::string_view home) {
  return fmt::format("nothing: it works only in {}, so it will never clear this", home);
}

}  // namespace

std::vector<std::string> MachineWaits(const Evidence& evidence) {
  const Object& machine = evidence.object;
  if (machine.kind() != Kind::kMachine) return {"nothing: it clears this only on Machines"};
  if (machine.name_space() != kMachineNamespace) return {NeverIn(kMachineNamespace)};
  if (machine.IsMirror()) return {"Cluster API, which is in charge of this Machine"};
  std::vector<std::string> waits;
  if (machine.Label(kClusterIdLabel).empty()) {
    waits.push_back(fmt::format("the label {}: it ignores a Machine without one", kClusterIdLabel));
  }
  if (!machine.ProviderSpec().value.IsObject()) {
    waits.emplace_back("a providerSpec: it ignores a Machine without one");
  }
  const Json root = machine.root().value;
  for (const std::string_view stage : {"preDrain", "preTerminate"}) {
    for (const Json hook : root["spec"]["lifecycleHooks"][stage].Items()) {
      waits.push_back(fmt::format("the {} hook {}, which {} must remove", stage,
                                  hook["name"].Describe(), hook["owner"].Describe()));
    }
  }
  if (const Json drained = Condition(machine, "Drained"); drained["status"].Text() == "False") {
    waits.push_back(fmt::format("the node to drain: {}", drained["message"].Text()));
  }
  if (const std::string_view error = root["status"]["errorMessage"].Text(); !error.empty()) {
    waits.push_back(fmt::format("the cloud, which said: {}", error));
  }
  return waits;
}

std::vector<std::string> ClusterApiWaits(const Evidence& evidence) {
  std::vector<std::string> waits;
  for (const auto& [key, owner] : evidence.object.metadata()["annotations"].Members()) {
    if (key == "cluster.x-k8s.io/paused") {
      waits.emplace_back("the annotation cluster.x-k8s.io/paused to be removed");
    } else if (key.contains(".delete.hook.machine.cluster.x-k8s.io")) {
      waits.push_back(
          fmt::format("the hook {}, which {} must remove", Quote(key), owner.Describe()));
    }
  }
  return waits;
}

std::vector<std::string> IngressWaits(const Evidence& evidence) {
  if (evidence.object.name_space() == kIngressOperatorNamespace) return {};
  return {NeverIn(kIngressOperatorNamespace)};
}

std::vector<std::string> ManagedClusterWaits(const Evidence& evidence) {
  // On a hub, a managed cluster's objects are in the namespace of its name.
  const std::string_view name = evidence.object.name_space();
  const Resource clusters{"cluster.open-cluster-management.io/v1", "ManagedCluster",
                          "managedclusters", false};
  if (!evidence.is_absent(clusters.Path({}, name))) return {};
  return {fmt::format("the ManagedCluster {}, which is missing, so it will never clear this",
                      Quote(name))};
}

std::vector<std::string> AddOnWaits(const Evidence& evidence) {
  std::vector<std::string> waits = ManagedClusterWaits(evidence);
  if (waits.empty() && Condition(evidence.object, "RegistrationApplied").IsMissing()) {
    waits.emplace_back("the RegistrationApplied condition, without which it runs no hook");
  }
  return waits;
}

}  // namespace clustermark
