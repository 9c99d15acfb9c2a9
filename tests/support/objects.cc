#include "tests/support/objects.h"

#include <fstream>

#include "base/object_name.h"
#include "model/object.h"

namespace clustermark::test {
namespace {

const json& ProviderSpecs() {
  static const json kSpecs =
      json::parse(std::ifstream(SOURCE_DIR "/tests/support/provider_specs.json"));
  return kSpecs;
}

json Template(const std::string& id, const std::string& platform, const std::string& set) {
  json machine = Machine(id, platform);
  machine["metadata"]["labels"]["machine.openshift.io/cluster-api-machineset"] = set;
  return {{"metadata", {{"labels", machine["metadata"]["labels"]}}}, {"spec", machine["spec"]}};
}

}  // namespace

std::vector<std::string> PlatformNames() {
  std::vector<std::string> names;
  for (const auto& entry : ProviderSpecs().items()) names.push_back(entry.key());
  return names;
}

json ProviderSpec(const std::string& platform) { return ProviderSpecs().at(platform); }

json Named(const std::string& api_version, const std::string& kind, const std::string& name_space,
           const std::string& name) {
  json object = {{"apiVersion", api_version}, {"kind", kind}, {"metadata", {{"name", name}}}};
  if (!name_space.empty()) object["metadata"]["namespace"] = name_space;
  return object;
}

json Machine(const std::string& id, const std::string& platform, const std::string& name) {
  json machine = Named("machine.openshift.io/v1beta1", "Machine", kMachineApi, name);
  if (!id.empty()) machine["metadata"]["labels"][kLabel] = id;
  machine["spec"]["providerSpec"]["value"] = ProviderSpec(platform);
  return machine;
}

json MachineSet(const std::string& id, const std::string& platform, const std::string& name) {
  json set = Named("machine.openshift.io/v1beta1", "MachineSet", kMachineApi, name);
  if (!id.empty()) set["metadata"]["labels"][kLabel] = id;
  set["spec"] = {{"replicas", 1}, {"template", Template(id, platform, name)}};
  set["spec"]["selector"]["matchLabels"] = set["spec"]["template"]["metadata"]["labels"];
  return set;
}

json ControlPlaneMachineSet(const std::string& id) {
  json set = Named("machine.openshift.io/v1", "ControlPlaneMachineSet", kMachineApi, "cluster");
  const json labels = {
      {kLabel, id}, {kRole, "master"}, {"machine.openshift.io/cluster-api-machine-type", "master"}};
  set["spec"] = {{"replicas", 3}, {"state", "Inactive"}, {"selector", {{"matchLabels", labels}}}};
  set["spec"]["template"] = {{"machineType", "machines_v1beta1_machine_openshift_io"},
                             {"machines_v1beta1_machine_openshift_io",
                              {{"metadata", {{"labels", labels}}}, {"spec", Machine()["spec"]}}}};
  return set;
}

json IngressController(const std::string& name) {
  return Set(
      Named("operator.openshift.io/v1", "IngressController", "openshift-ingress-operator", name),
      "/spec/domain", name + ".example.com");
}

json ClusterApiMachine(const std::string& id, const std::string& name) {
  return Set(Named("cluster.x-k8s.io/v1beta1", "Machine", "openshift-cluster-api", name),
             "/spec/clusterName", id);
}

json Infrastructure(const std::string& id, const std::string& platform) {
  json object = Named("config.openshift.io/v1", "Infrastructure", "", "cluster");
  object["spec"] = json::object();
  object["status"] = {{"infrastructureName", id}, {"platformStatus", {{"type", platform}}}};
  json& status = object["status"]["platformStatus"];
  if (platform == "GCP") status["gcp"] = {{"projectID", "prod-project"}, {"region", "us-central1"}};
  if (platform == "AWS") status["aws"] = {{"region", "us-east-2"}};
  return object;
}

json Deployment(const std::string& name_space, const std::string& name, const json& labels) {
  return With(Set(Named("apps/v1", "Deployment", name_space, name), "/metadata/labels", labels),
              R"({"spec": {"selector": {"matchLabels": {"app": "router"}}, "template": {
                  "metadata": {"labels": {"app": "router"}},
                  "spec": {"containers": [{"name": "router", "image": "router"}]}}}})");
}

json Service(const std::string& name_space, const std::string& name, const json& labels) {
  return With(Set(Named("v1", "Service", name_space, name), "/metadata/labels", labels),
              R"({"spec": {"clusterIP": "None", "ports": [{"port": 443}]}})");
}

json ListOf(const json& items) {
  return {{"apiVersion", "v1"}, {"kind", "List"}, {"items", items}};
}

json With(json object, const std::string& merge_patch) {
  object.merge_patch(json::parse(merge_patch));
  return object;
}

json Set(json object, const std::string& pointer, const json& value) {
  object[json::json_pointer(pointer)] = value;
  return object;
}

json Labelled(json object, const std::string& key, const std::string& value) {
  object["metadata"]["labels"][key] = value;
  return object;
}

json WithSpec(json machine, const std::string& merge_patch) {
  machine["spec"]["providerSpec"]["value"].merge_patch(json::parse(merge_patch));
  return machine;
}

std::string WithDenseList(const json& object, const std::string& item, std::size_t count) {
  const std::string placeholder = "\"DENSE\"";
  std::string list = "[" + item;
  for (std::size_t i = 1; i < count; ++i) list.append(",").append(item);
  std::string text = object.dump();
  for (auto at = text.find(placeholder); at != std::string::npos; at = text.find(placeholder, at)) {
    text.replace(at, placeholder.size(), list + "]");
  }
  return text;
}

json Terminating(json object) {
  return Set(std::move(object), "/metadata/deletionTimestamp", "2026-01-01T00:00:00Z");
}

json ReviewOf(const json& object, const json& old_object, const std::string& user) {
  const std::string api_version = object.value("apiVersion", "");
  const json kind = {{"group", GroupOf(api_version)},
                     {"version", api_version.substr(api_version.find('/') + 1)},
                     {"kind", object.value("kind", "")}};
  return {{"apiVersion", "admission.k8s.io/v1"},
          {"kind", "AdmissionReview"},
          {"request",
           {{"uid", "6f1c2a9e-3b7d-4e55-8a10-9c4d2e7f0b31"},
            {"kind", kind},
            {"operation", old_object.is_null() ? "CREATE" : "UPDATE"},
            {"userInfo", {{"username", user}, {"groups", {"system:authenticated"}}}},
            {"object", object},
            {"oldObject", old_object},
            {"dryRun", false}}}};
}

}  // namespace clustermark::test
