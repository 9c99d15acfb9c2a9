#include "policy/teardown_config.h"
#include <algorithm>
#include <ranges>
#include "base/object_name.h"
#include "base/text.h"
#include "model/names.h"

namespace clustermark {
namespace {

// It holds nothing that means more in a path or a selector.
std::string ReadName(const Field& field, std::string_view marks, SettingsReader& reader) {
  std::string name = reader.Text(field);
  if (!IsName(name, marks) || std::ranges::count(name, '/') > 1) {
    reader.Reject(field.path,
                  name.empty() ? "is required" : fmt::format("is {}, not one name", Quote(name)));
  }
  return name;
}

Collection ReadCollection(const Field& field, SettingsReader& reader) {
  Collection collection{.api_version = ReadName(field["apiVersion"], "-./", reader),
                        .kind = ReadName(field["kind"], "-", reader)};
  const bool cluster_scoped = reader.Flag(field["clusterScoped"]);
  if (cluster_scoped == !field.value["namespace"].IsMissing()) {
    reader.Reject(field.path,
                  "needs either a namespace or clusterScoped: true; a name is unique only within "
                  "one namespace, so a wider scope could match another parent's children");
  }
  if (!cluster_scoped) collection.name_space = ReadName(field["namespace"], "-", reader);
  if (!cluster_scoped && collection.IsKind("", "Namespace")) {
    reader.Reject(field.path, "is a Namespace, which needs clusterScoped: true");
  }
  return collection;
}

// Labels that everyone uses, with values that name no parent of ours.
bool IsSharedLabel(std::string_view key) {
  const std::string domain = "." + std::string(key.substr(0, key.find('/')));
  return !key.contains('/') || domain.ends_with(".kubernetes.io") || domain.ends_with(".k8s.io") ||
         domain == ".helm.sh" || domain == ".machine.openshift.io";
}

ChildSelector ReadChild(const Field& field, const Collection& parent, SettingsReader& reader) {
  reader.ExpectMap(field, {"apiVersion", "kind", "namespace", "clusterScoped", "ownerLabel"});
  const Field label = field["ownerLabel"];
  ChildSelector child{ReadCollection(field, reader), ReadName(label, "-./_", reader)};
  if (IsSharedLabel(child.owner_label)) {
    reader.Reject(label.path,
                  fmt::format("is {}, which unrelated objects carry too, so it could match another "
                              "parent's children; use a key under your own domain",
                              Quote(child.owner_label)));
  }
  if (child.owner_label == kIngressOwnerLabel && !parent.SameAs(IngressControllerPreset().parent)) {
    reader.Reject(label.path, fmt::format("marks the children of the IngressControllers in {}, so "
                                          "it could match another parent's children",
                                          kIngressOperatorNamespace));
  }
  return child;
}

TeardownEntry ReadEntry(const Field& field, SettingsReader& reader) {
  TeardownEntry entry;
  if (reader.Choice(field["preset"], {"IngressController"})) {
    reader.ExpectMap(field, {"preset", "deadline", "retired"});
    entry = IngressControllerPreset();
  } else {
    reader.ExpectMap(field, {"preset", "parent", "children", "deadline", "retired"});
    if (field.value["parent"].IsUnset()) reader.Reject(field.path, "needs a preset or a parent");
    reader.ExpectMap(field["parent"], {"apiVersion", "kind", "namespace", "clusterScoped"});
    entry.parent = ReadCollection(field["parent"], reader);
    for (const Field& child : reader.List(field["children"])) {
      entry.children.push_back(ReadChild(child, entry.parent, reader));
    }
  }
  entry.retired = reader.Flag(field["retired"]);
  if (entry.children.empty() && !entry.retired) reader.Reject(field.path, "needs children");
  if (const Field deadline = field["deadline"]; !deadline.value.IsMissing()) {
    entry.deadline = ParseDuration(deadline.value.Text()).value_or(Duration());
    if (entry.deadline <= Duration()) {
      reader.Reject(deadline.path, fmt::format("is {}, not a duration such as 90s or 5m",
                                               deadline.value.Describe()));
    }
  }
  return entry;
}

bool ShareChildren(const TeardownEntry& one, const TeardownEntry& other) {
  return std::ranges::any_of(
      std::views::cartesian_product(one.children, other.children), [](const auto& pair) {
        const auto& [a, b] = pair;
        return a.owner_label == b.owner_label && a.collection.SameAs(b.collection);
      });
}

}  // namespace

bool Collection::IsKind(std::string_view group, std::string_view kind_name) const {
  return kind == kind_name && GroupOf(api_version) == group;
}

bool Collection::SameAs(const Collection& other) const {
  return IsKind(GroupOf(other.api_version), other.kind) && name_space == other.name_space;
}

bool Collection::Holds(const Object& object) const {
  // In a review, a Namespace is said to be in itself.
  return IsKind(object.group(), object.kind_name()) &&
         (name_space == object.name_space() || (name_space.empty() && IsKind("", "Namespace")));
}

TeardownEntry IngressControllerPreset() {
  const std::string home(kIngressOperatorNamespace);
  const std::string label(kIngressOwnerLabel);
  return {.parent = {"operator.openshift.io/v1", "IngressController", home},
          .children = {{{"apps/v1", "Deployment", "openshift-ingress"}, label},
                       {{"v1", "Service", "openshift-ingress"}, label},
                       {{"ingress.operator.openshift.io/v1", "DNSRecord", home}, label}}};
}

std::vector<TeardownEntry> ReadTeardown(const Field& section, SettingsReader& reader) {
  std::vector<TeardownEntry> entries;
  for (const Field& field : reader.List(section)) {
    TeardownEntry entry = ReadEntry(field, reader);
    for (const auto& [index, earlier] : std::views::enumerate(entries)) {
      if (earlier.parent.SameAs(entry.parent)) {
        reader.Reject(field.path, fmt::format("has the same parents as teardown[{}]", index));
      } else if (ShareChildren(earlier, entry)) {
        reader.Reject(field.path,
                      fmt::format("selects the same children as teardown[{}], so it could match "
                                  "another parent's children; give each its own ownerLabel",
                                  index));
      }
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace clustermark
