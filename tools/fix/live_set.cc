#include "fix/live_set.h"
#include "base/text.h"
#include "model/names.h"
#include "policy/engine.h"

namespace clustermark {
namespace {

using Pointer = JsonTree::json_pointer;

JsonTree WithoutOldIds(const JsonTree& value, const OldIds& ids, bool in_provider_spec) {
  if (value.is_string()) return ids.Replace(value.get<std::string>(), in_provider_spec);
  if (!value.is_structured()) return value;
  JsonTree copy = value.is_object() ? JsonTree::object() : JsonTree::array();
  for (const auto& [key, member] : value.items()) {
    JsonTree replaced = WithoutOldIds(member, ids, in_provider_spec || key == "providerSpec");
    if (value.is_object()) {
      copy[ids.Replace(key, in_provider_spec)] = std::move(replaced);
    } else {
      copy.push_back(std::move(replaced));
    }
  }
  return copy;
}

// Corrects the labels, and the marks that repeat a wrong label's value.
void CorrectLabels(const Verdict& verdict, const std::string& id, JsonTree& set) {
  Ids wrong;
  for (const Finding& finding : verdict.findings) {
    const Pointer field(finding.field.Pointer());
    if (finding.rule == "cluster-id" && field.back() != "operator") {
      wrong.insert(finding.wrong_id);
      set[field] = id;
    }
    const std::string& owner = finding.wrong_id;
    if (finding.rule != "foreign-owner" || owner.empty() || !wrong.contains(owner)) continue;
    JsonTree& parent = set[field.parent_pointer()];
    if (parent.is_object() && field.back().ends_with(owner)) {
      parent.erase(field.back());
      parent[field.back().substr(0, field.back().size() - owner.size()) + id] = kOwned;
    } else if (std::string text = set[field].dump(); text.contains(owner)) {
      set[field] = JsonTree::parse(text.replace(text.rfind(owner), owner.size(), id));
    }
  }
}

// With the id corrected, the name may be that of another live set, which applying would overwrite.
std::string NewName(const Object& set, const OldIds& ids) {
  // A Machine adds six characters, and its name must fit a label.
  constexpr std::size_t kLongestStem = 63 - 6 - 5;
  std::string stem = ids.Replace(set.Name(), false).substr(0, kLongestStem);
  while (stem.ends_with('-') || stem.ends_with('.')) stem.pop_back();
  const std::string seed = fmt::format("{}{}", set.Name(), set.metadata()["uid"].Text());
  return fmt::format("{}-{:04x}", stem, std::hash<std::string>()(seed) & 0xFFFFU);
}

// Written by kubectl, by the autoscaler that names the old set, or by Argo CD, which would prune a
// set that it tracks but does not find in Git.
bool IsAboutTheOldSet(std::string_view key) {
  return key.starts_with("kubectl.kubernetes.io/") || key.starts_with("argocd.argoproj.io/") ||
         key.starts_with("autoscaling.openshift.io/") || key.contains("autoscaler-node-group-");
}

JsonTree WithoutServerFields(const Object& set) {
  JsonTree metadata = {{"name", set.Name()}, {"namespace", set.name_space()}};
  for (const auto& [key, value] : set.metadata()["labels"].Members())
    metadata["labels"][key] = ToTree(value);
  for (const auto& [key, value] : set.metadata()["annotations"].Members()) {
    if (!IsAboutTheOldSet(key)) metadata["annotations"][key] = ToTree(value);
  }
  return {{"apiVersion", "machine.openshift.io/v1beta1"},
          {"kind", "MachineSet"},
          {"metadata", metadata},
          {"spec", ToTree(set.root().value["spec"])}};
}

}  // namespace

Result<JsonTree> SuccessorOf(const Object& set, const Cluster& cluster, const Ids& old_ids) {
  if (set.kind() != Kind::kMachineSet || !set.root().value["spec"]["template"].IsObject()) {
    return Fail(
        "{} is live, and only a MachineSet can be given a replacement; `clustermark audit` "
        "says what to do with it",
        set.Describe());
  }
  OldIds ids(cluster.id, old_ids);
  IdEvidence evidence;
  evidence.AddLabels(set);
  FindTraces(set.root().value, ids, evidence);
  ids.Add(evidence.OldIdsOf(cluster.id));

  // With no config, since the set is often exempted until it is replaced.
  const Policy policy{cluster};
  const JsonTree original = WithoutServerFields(set);
  JsonTree successor = original;
  JsonDocument document;
  const auto judge = [&] {
    return Validate({Object(document.Parse(successor.dump()).value())}, policy);
  };
  CorrectLabels(judge(), cluster.id, successor);
  // A providerSpec alone can be edited in place, and a guess is no reason to replace Machines.
  if (successor != original || !ids.known().empty())
    successor = WithoutOldIds(successor, ids, false);
  for (const Finding& finding : judge().findings) {
    if (finding.severity != Severity::kDeny) continue;
    return Fail("{} needs a replacement written by hand, since {}", set.Describe(),
                finding.Headline());
  }
  if (successor == original) return JsonTree();

  // The two sets must not select each other's Machines.
  const std::string name = NewName(set, ids);
  successor["metadata"]["name"] = name;
  JsonTree& spec = successor["spec"];
  spec["selector"]["matchLabels"][kMachineSetLabel] = name;
  spec["template"]["metadata"]["labels"][kMachineSetLabel] = name;
  if (JsonTree& selector = spec["selector"]; selector.contains("matchExpressions")) {
    std::erase_if(selector["matchExpressions"].get_ref<JsonTree::array_t&>(),
                  [](const JsonTree& each) { return each.value("key", "") == kMachineSetLabel; });
  }
  return successor;
}

}  // namespace clustermark
