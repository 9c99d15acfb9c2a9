#include "model/object.h"
#include <algorithm>
#include <array>
#include "base/object_name.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr std::string_view kMachineGroup = "machine.openshift.io";
constexpr std::string_view kClusterApiGroup = "cluster.x-k8s.io";

constexpr auto kJudgedKinds = std::to_array<JudgedKind>({
    {kMachineGroup, "Machine", Kind::kMachine, kMachineNamespace},
    {kMachineGroup, "MachineSet", Kind::kMachineSet, kMachineNamespace},
    {kMachineGroup, "ControlPlaneMachineSet", Kind::kControlPlaneMachineSet, kMachineNamespace},
    {"operator.openshift.io", "IngressController", Kind::kIngressController,
     kIngressOperatorNamespace},
    {kClusterApiGroup, "Machine", Kind::kClusterApi, kClusterApiNamespace},
    {kClusterApiGroup, "MachineSet", Kind::kClusterApi, kClusterApiNamespace},
    {kClusterApiGroup, "MachineDeployment", Kind::kClusterApi, kClusterApiNamespace},
});

std::string_view TextOr(Json value, std::string_view fallback) {
  return value.Text().empty() ? fallback : value.Text();
}

}  // namespace

std::span<const JudgedKind> JudgedKinds() { return kJudgedKinds; }

std::vector<std::string_view> JudgedGroups() {
  std::vector groups(std::from_range, kJudgedKinds | std::views::transform(&JudgedKind::group));
  groups.erase(std::ranges::unique(groups).begin(), groups.end());
  return groups;
}

Object::Object(Json root, const Defaults& defaults)
    : root_(root),
      metadata_(root["metadata"]),
      kind_name_(TextOr(root["kind"], defaults.kind)),
      namespace_(TextOr(metadata_["namespace"], defaults.name_space)) {
  const std::string_view api_version = root["apiVersion"].Text();
  group_ = api_version.empty() ? defaults.group : GroupOf(api_version);
  for (const JudgedKind& judged : kJudgedKinds) {
    if (judged.name != kind_name_ || judged.group != group_) continue;
    if (namespace_.empty()) namespace_ = judged.home;
    if (judged.kind != Kind::kClusterApi || namespace_ == judged.home) kind_ = judged.kind;
  }
}

Field Object::NameField() const {
  const bool generated = metadata_["name"].Text().empty() && metadata_["generateName"].IsString();
  return Field{metadata_, FieldPath() / "metadata"}[generated ? "generateName" : "name"];
}

std::string Object::Describe() const { return DescribeObject(kind_name_, namespace_, Name()); }

Field Object::Labels() const { return Field{metadata_, FieldPath() / "metadata"}["labels"]; }

Field Object::Finalizers() const {
  return Field{metadata_, FieldPath() / "metadata"}["finalizers"];
}

Json Object::Owner(std::string_view owner_kind) const {
  for (const Json owner : metadata_["ownerReferences"].Items()) {
    if (owner["kind"].Text() == owner_kind) return owner;
  }
  return {};
}

Field Object::MachineTemplate() const {
  switch (kind_) {
    case Kind::kMachine:
      return root();
    case Kind::kMachineSet:
      return root()["spec"]["template"];
    case Kind::kControlPlaneMachineSet:
      return root()["spec"]["template"]["machines_v1beta1_machine_openshift_io"];
    default:
      return {};
  }
}

Field Object::ProviderSpec() const { return MachineTemplate()["spec"]["providerSpec"]["value"]; }

bool Object::IsMirror() const {
  const std::string_view in_force = root_["status"]["authoritativeAPI"].Text();
  return root_["spec"]["authoritativeAPI"].Text() == "ClusterAPI" || in_force == "ClusterAPI" ||
         in_force == "Migrating";
}

bool Object::MakesCloudResources() const {
  if (group_ == "storage.k8s.io") return kind_name_ == "StorageClass";
  return group_.empty() && kind_name_ == "Service" &&
         root_["spec"]["type"].Text() == "LoadBalancer";
}

}  // namespace clustermark
