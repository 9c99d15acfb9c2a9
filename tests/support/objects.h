// Objects and reviews for tests to change and send.
#pragma once

#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace clustermark::test {

using json = nlohmann::json;

inline const std::string kId = "prod-x7k2p";
inline const std::string kWrongId = "prod-x7k2p-invalid";
inline const std::string kLabel = "machine.openshift.io/cluster-api-cluster";
inline const std::string kMark = "kubernetes-io-cluster-prod-x7k2p";
inline const std::string kRole = "machine.openshift.io/cluster-api-machine-role";
inline const std::string kMachineApi = "openshift-machine-api";
inline const std::string kOperator =
    "system:serviceaccount:openshift-machine-api:control-plane-machine-set-operator";
inline const std::string kOwnerLabel =
    "ingresscontroller.operator.openshift.io/owning-ingresscontroller";
inline const std::string kTeardown = "clustermark.dev/teardown";

// The nine that have a machine controller.
std::vector<std::string> PlatformNames();
json ProviderSpec(const std::string& platform);

// An empty namespace is left out.
json Named(const std::string& api_version, const std::string& kind, const std::string& name_space,
           const std::string& name);
// An empty id leaves the label out.
json Machine(const std::string& id = kId, const std::string& platform = "GCP",
             const std::string& name = "prod-x7k2p-worker");
json MachineSet(const std::string& id = kId, const std::string& platform = "GCP",
                const std::string& name = "prod-x7k2p-workers");
json ControlPlaneMachineSet(const std::string& id = kId);
json IngressController(const std::string& name = "shard");
json ClusterApiMachine(const std::string& id, const std::string& name = "capi");
json Infrastructure(const std::string& id = kId, const std::string& platform = "GCP");
json Deployment(const std::string& name_space, const std::string& name, const json& labels);
json Service(const std::string& name_space, const std::string& name, const json& labels);
json ListOf(const json& items);

// With a JSON merge patch applied, given as text.
json With(json object, const std::string& merge_patch);
// With that value at a JSON pointer.
json Set(json object, const std::string& pointer, const json& value);
json Labelled(json object, const std::string& key, const std::string& value);
// With a merge patch applied to a Machine's providerSpec.
json WithSpec(json machine, const std::string& merge_patch);
json Terminating(json object);
// As text, with the string "DENSE" replaced by a list of that many copies of the item.
std::string WithDenseList(const json& object, const std::string& item, std::size_t count);

// A create, or with an old object an update.
json ReviewOf(const json& object, const json& old_object = nullptr,
              const std::string& user = "admin");

}  // namespace clustermark::test
