// The typed view of a Kubernetes object: which kind it is, and where that kind keeps its labels and
// providerSpec. It borrows from the JsonDocument that holds the object.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "json/field.h"

namespace clustermark {

enum class Kind {
  kMachine,
  kMachineSet,
  kControlPlaneMachineSet,
  kIngressController,
  // A Cluster API Machine, MachineSet or MachineDeployment.
  kClusterApi,
  kOther,
};

// A kind that admission judges.
struct JudgedKind {
  std::string_view group;
  std::string_view name;
  Kind kind;
  // Where OpenShift keeps objects of this kind.
  std::string_view home;
};

std::span<const JudgedKind> JudgedKinds();

std::vector<std::string_view> JudgedGroups();

class Object {
 public:
  // What the surroundings know, for an object that does not say: list items may lack their kind,
  // and manifests their namespace. With no namespace at all, an object is in its kind's home.
  struct Defaults {
    std::string_view group;
    std::string_view kind;
    std::string_view name_space;
  };

  explicit Object(Json root) : Object(root, Defaults()) {}
  Object(Json root, const Defaults& defaults);

  // kOther also for Cluster API objects outside openshift-cluster-api: they are other clusters'.
  Kind kind() const { return kind_; }
  std::string_view group() const { return group_; }
  std::string_view kind_name() const { return kind_name_; }
  std::string_view name_space() const { return namespace_; }
  Field root() const { return {root_, {}}; }
  Json metadata() const { return metadata_; }

  // The name, or the generateName while the API server has not chosen one.
  Field NameField() const;
  std::string_view Name() const { return NameField().value.Text(); }
  // `Machine openshift-machine-api/worker-a`.
  std::string Describe() const;

  Field Labels() const;
  Field Finalizers() const;
  std::string_view Label(std::string_view key) const { return metadata_["labels"][key].Text(); }
  // The owner reference of that kind, or a missing value.
  Json Owner(std::string_view owner_kind) const;

  // A Machine itself, or the template that a set stamps Machines from. Missing for other kinds.
  Field MachineTemplate() const;
  Field ProviderSpec() const;

  bool IsTerminating() const { return !metadata_["deletionTimestamp"].IsUnset(); }
  // Stored in a cluster, as opposed to written for one.
  bool IsStored() const { return !metadata_["resourceVersion"].Text().empty(); }
  // A copy that the Cluster API sync controller keeps, and rewrites if anyone changes it.
  bool IsMirror() const;
  // A load-balancer Service or a StorageClass, whose tags a controller passes on to the cloud.
  bool MakesCloudResources() const;

 private:
  Json root_;
  Json metadata_;
  std::string_view group_;
  std::string_view kind_name_;
  std::string_view namespace_;
  Kind kind_ = Kind::kOther;
};

}  // namespace clustermark
