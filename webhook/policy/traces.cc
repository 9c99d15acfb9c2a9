#include "policy/traces.h"
#include <algorithm>
#include <cctype>
#include "base/text.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr std::string_view kLabelName = "cluster-api-cluster";
constexpr std::string_view kSecondKey =
    "The key with this cluster's id is there already, so remove this one.";

bool IsWrittenByTheCluster(std::string_view key) {
  return IsOneOf(key, {"status", "managedFields", "ownerReferences",
                       "kubectl.kubernetes.io/last-applied-configuration"});
}

void AddIfShaped(std::string_view value, Ids& ids) {
  if (HasInstallerShape(value)) ids.emplace(value);
}

// A label can be an entry of a map, a selector's expression, a patch's target or a part of a text.
void AddLabelsUnder(Json value, bool is_own_cluster_api, IdEvidence& evidence) {
  if (value.IsString()) evidence.AddLabelsIn(value.Text());
  for (const Json item : value.Items()) AddLabelsUnder(item, is_own_cluster_api, evidence);
  for (const auto& [key, member] : value.Members()) {
    const std::string_view text = member.Text();
    if (key == kClusterIdLabel ||
        (is_own_cluster_api && IsOneOf(key, {"clusterName", "cluster.x-k8s.io/cluster-name"}))) {
      AddIfShaped(text, evidence.labelled);
    } else if (key.starts_with(kMarkPrefix) && text == kOwned) {
      AddIfShaped(key.substr(kMarkPrefix.size()), evidence.labelled);
    } else if (key == "path" && text.ends_with(kLabelName)) {
      AddIfShaped(value["value"].Text(), evidence.labelled);
    } else if (key == "key" && text == kClusterIdLabel && value["operator"].Text() == "In") {
      for (const Json item : value["values"].Items()) AddIfShaped(item.Text(), evidence.labelled);
    } else if (!IsWrittenByTheCluster(key)) {
      AddLabelsUnder(member, is_own_cluster_api, evidence);
    }
  }
}

// A map's keys, indexed only if one is asked for.
struct Keys {
  std::vector<Json::Member> members;
  std::set<std::string_view> index;

  bool Has(std::string_view key) {
    if (index.empty()) index.insert_range(members | std::views::transform(&Json::Member::key));
    return index.contains(key);
  }
};

class TraceSearch {
 public:
  TraceSearch(const OldIds& old_ids, IdEvidence& evidence)
      : old_ids_(old_ids), evidence_(evidence) {}

  void In(Json value, bool in_provider_spec) {
    if (value.IsString()) InText(value.Text(), in_provider_spec, nullptr);
    std::size_t index = 0;
    for (const Json item : value.Items()) {
      steps_.emplace_back(index++);
      In(item, in_provider_spec);
      steps_.pop_back();
    }
    Keys keys{value.Members()};
    for (const auto& [key, member] : keys.members) {
      if (IsWrittenByTheCluster(key)) continue;
      steps_.emplace_back(key);
      InText(key, in_provider_spec, &keys);
      if (key == kMachineSetLabel) NoteSetLabel(member.Text());
      In(member, in_provider_spec || key == "providerSpec" ||
                     (key == "value" && value["path"].Text().contains("/providerSpec")));
      steps_.pop_back();
    }
  }

  std::vector<Trace> traces;

 private:
  // `map` is given for a key.
  void InText(std::string_view text, bool in_provider_spec, Keys* map) {
    if (!in_provider_spec && old_ids_.known().empty()) return;
    Ids seen;
    for (const Mention& mention : old_ids_.Find(text)) {
      if ((mention.is_guess && !in_provider_spec) || !seen.insert(mention.id).second) continue;
      if (mention.is_guess) evidence_.in_provider_specs.insert(mention.id);
      Trace& trace = traces.emplace_back(Path(), mention.id, mention.is_guess, map != nullptr);
      if (map && HasInstallerShape(mention.id) && map->Has(old_ids_.Replace(text, true))) {
        trace.obstacle = kSecondKey;
      }
    }
  }

  void NoteSetLabel(std::string_view name) {
    for (const Mention& mention : old_ids_.Find(name)) evidence_.in_set_labels.insert(mention.id);
  }

  // Built only for a trace, since nearly every field has none.
  FieldPath Path() const {
    FieldPath path;
    for (const auto& step : steps_) std::visit([&](auto next) { path = path / next; }, step);
    return path;
  }

  const OldIds& old_ids_;
  IdEvidence& evidence_;
  std::vector<std::variant<std::string_view, std::size_t>> steps_;
};

}  // namespace

void IdEvidence::AddLabels(const Object& object) {
  // Elsewhere, Cluster API's objects are those of other clusters.
  const bool is_own_cluster_api = object.name_space() == kClusterApiNamespace;
  const Json root = object.root().value;
  if (object.kind() == Kind::kOther || object.kind() == Kind::kClusterApi) {
    AddLabelsUnder(root, is_own_cluster_api, *this);
    return;
  }
  AddLabelsUnder(object.metadata()["labels"], false, *this);
  if (object.kind() == Kind::kMachine) return;
  AddLabelsUnder(root["spec"]["selector"], false, *this);
  AddLabelsUnder(object.MachineTemplate().value["metadata"]["labels"], false, *this);
}

void IdEvidence::AddLabelsIn(std::string_view text) {
  const auto skip_punctuation = [](std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\"'\\:=,"), rest.size()));
  };
  const auto is_in_id = [](unsigned char c) { return c == '-' || std::isalnum(c); };
  for (auto at = text.find(kLabelName); at != std::string::npos;
       at = text.find(kLabelName, at + 1)) {
    // No indentation is deeper, and a text may be one line of megabytes.
    const std::string_view before = text.substr(0, at).substr(at - std::min(at, 200UZ));
    if (Trim(before.substr(before.rfind('\n') + 1)).starts_with('#')) continue;
    std::string_view rest = text.substr(at + kLabelName.size());
    skip_punctuation(rest);
    // In a JSON Patch, the label ends a path.
    if (rest.starts_with("value:") || rest.starts_with("value\"")) rest.remove_prefix(6);
    skip_punctuation(rest);
    AddIfShaped({rest.begin(), std::ranges::find_if_not(rest, is_in_id)}, labelled);
  }
}

void IdEvidence::Merge(const IdEvidence& other) {
  labelled.insert_range(other.labelled);
  in_provider_specs.insert_range(other.in_provider_specs);
  in_set_labels.insert_range(other.in_set_labels);
}

Ids IdEvidence::OldIdsOf(std::string_view id) const {
  Ids old = labelled;
  std::ranges::set_intersection(in_provider_specs, in_set_labels, std::inserter(old, old.end()));
  // A value that holds the id is a slip, such as a Machine's name, and never was an id itself.
  std::erase_if(old, [&](const std::string& value) {
    return value == id || (HasInstallerShape(id) && Lowercase(value).contains(id));
  });
  return old;
}

bool IsReported(const Trace& trace, std::span<const Finding> findings) {
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.wrong_id.contains(trace.id) &&
           (trace.field.Pointer() + "/").starts_with(finding.field.Pointer() + "/");
  });
}

std::vector<Trace> FindTraces(Json object, const OldIds& old_ids, IdEvidence& evidence) {
  TraceSearch search(old_ids, evidence);
  search.In(object, false);
  return std::move(search.traces);
}

}  // namespace clustermark
