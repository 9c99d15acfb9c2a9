#include "tests/bench/bench.h"

namespace clustermark::test {
namespace {

json FieldsOf(const json& value) {
  json fields = json::object();
  if (!value.is_object()) return fields;
  for (const auto& [key, member] : value.items()) fields["f:" + key] = FieldsOf(member);
  return fields;
}

json Manager(const std::string& name, const json& fields) {
  return {{"manager", name},
          {"operation", "Update"},
          {"fieldsType", "FieldsV1"},
          {"apiVersion", "machine.openshift.io/v1beta1"},
          {"fieldsV1", FieldsOf(fields)},
          {"time", "2026-01-01T00:00:00Z"}};
}

}  // namespace

std::string RandomWord(Random& random, std::size_t length) {
  std::string word(length, 'a');
  for (char& letter : word) letter = static_cast<char>('a' + random() % 26);
  return word;
}

json NewMachine(Random& random, const std::string& platform) {
  const std::string set = kId + "-" + RandomWord(random, 6 + random() % 10);
  json machine = Machine(kId, platform, set + "-" + RandomWord(random, 5));
  json& metadata = machine["metadata"];
  metadata["labels"].update({{kRole, "worker"},
                             {"machine.openshift.io/cluster-api-machine-type", "worker"},
                             {"machine.openshift.io/cluster-api-machineset", set},
                             {"example.com/" + RandomWord(random, 8), RandomWord(random, 12)}});
  metadata["ownerReferences"].push_back({{"apiVersion", "machine.openshift.io/v1beta1"},
                                         {"kind", "MachineSet"},
                                         {"name", set},
                                         {"controller", true},
                                         {"uid", RandomWord(random, 36)}});
  metadata["managedFields"].push_back(Manager("machineset-controller", machine));
  return machine;
}

json RunningMachine(Random& random, const std::string& platform, std::size_t size) {
  json machine = Labelled(NewMachine(random, platform), kMark, "owned");
  machine["metadata"]["finalizers"] = {"machine.machine.openshift.io"};
  machine["status"] = {{"phase", "Running"},
                       {"nodeRef", {{"kind", "Node"}, {"name", RandomWord(random, 30)}}}};
  for (const char* type : {"Drainable", "InstanceExists", "Terminable"}) {
    machine["status"]["conditions"].push_back(
        {{"type", type}, {"status", "True"}, {"lastTransitionTime", "2026-01-01T00:00:00Z"}});
  }
  for (std::size_t have = machine.dump().size(); have < size;) {
    const json notes = {
        {"example.com/" + RandomWord(random, 12), RandomWord(random, 20 + random() % 200)}};
    const json manager = Manager(RandomWord(random, 10), {{"metadata", {{"annotations", notes}}}});
    machine["metadata"]["annotations"].update(notes);
    machine["metadata"]["managedFields"].push_back(manager);
    have += notes.dump().size() + manager.dump().size();
  }
  return machine;
}

}  // namespace clustermark::test
