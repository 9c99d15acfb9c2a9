#include "explain/target.h"
#include <fmt/ranges.h>
#include <ranges>
#include "base/object_name.h"
#include "base/text.h"
#include "model/names.h"
#include "model/object.h"

namespace clustermark {
namespace {

// Empty for a kind that has none.
std::string_view HomeOf(const Resource& resource) {
  for (const JudgedKind& kind : JudgedKinds()) {
    if (kind.name == resource.kind && kind.group == resource.Group()) return kind.home;
  }
  if (IsOneOf(resource.Group(), {"machine.openshift.io", "autoscaling.openshift.io", "metal3.io"}))
    return kMachineNamespace;
  return resource.Group() == "ingress.operator.openshift.io" ? kIngressOperatorNamespace : "";
}

std::string_view NamespaceFor(const Resource& resource, const TargetPlace& place) {
  if (!resource.namespaced) return "";
  for (const std::string_view each :
       {std::string_view(place.name_space), std::string_view(place.default_namespace),
        HomeOf(resource)}) {
    if (!each.empty()) return each;
  }
  return "default";
}

Result<std::vector<Resource>> KindsNamed(const ClusterView& view, std::string_view name) {
  const Discovery& discovery = view.discovery();
  std::vector<Resource> kinds = discovery.Named(name);
  // A must-gather has the namespace and no Project.
  const bool is_project = IsOneOf(Lowercase(name), {"project", "projects"});
  const auto is_openshift_project = [](const Resource& each) {
    return each.FullName() == "projects.project.openshift.io";
  };
  if (std::ranges::any_of(kinds, is_openshift_project) || (kinds.empty() && is_project)) {
    if (const Resource* const namespaces = discovery.Find("", "Namespace"))
      return std::vector{*namespaces};
  }
  if (!kinds.empty()) return kinds;
  if (!view.api()) return Fail("the dump has no object of the kind {}", Quote(name));
  return Fail("the cluster serves no kind {}{}; `kubectl api-resources` lists them", Quote(name),
              discovery.list_failures.empty() ? ""
                                              : fmt::format(", unless in {}, which is unavailable",
                                                            discovery.list_failures.front().what));
}

std::string WhyAbsent(ClusterView& view, const Resource& resource, std::string_view name_space,
                      std::string_view name) {
  std::string absent = DescribeObject(resource.kind, name_space, name) +
                       (view.api() ? " does not exist" : " is not in the dump");
  if (!resource.namespaced) return absent;
  const std::string_view home = HomeOf(resource);
  if (!home.empty() && view.Get(resource.Group(), resource.kind, home, name).object)
    return fmt::format("{}, but there is one in {}, where OpenShift keeps them; add -n {}", absent,
                       home, home);
  return absent + "; -n gives another namespace";
}

}  // namespace

Result<const StoredObject*> FindTarget(ClusterView& view, std::string_view reference,
                                       const TargetPlace& place) {
  const std::vector<std::string_view> parts = Split(reference, '/');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty())
    return Fail("{} is not KIND/NAME, such as namespace/my-project", Quote(reference));
  const auto kinds = KindsNamed(view, parts[0]);
  if (!kinds) return Propagate(kinds);
  StoredObjects found;
  for (const Resource& resource : *kinds) {
    if (!view.api() && place.name_space.empty()) {
      const StoredObjects* const all = view.List({std::string(resource.Group()), resource.kind});
      std::ranges::copy_if(all ? *all : StoredObjects(), std::back_inserter(found),
                           [&](const StoredObject* each) { return each->meta.name == parts[1]; });
      continue;
    }
    const Presence presence =
        view.Get(resource.Group(), resource.kind, NamespaceFor(resource, place), parts[1]);
    if (presence.object) found.push_back(presence.object);
    if (!presence.object && !presence.is_absent && view.api())
      return std::unexpected(view.unread[resource.FullName()]);
  }
  if (found.empty())
    return std::unexpected(
        WhyAbsent(view, kinds->front(), NamespaceFor(kinds->front(), place), parts[1]));
  if (found.size() == 1) return found.front();
  const auto arguments = [](const StoredObject* each) { return TargetArguments(each->meta); };
  return Fail("{} could be {}", Quote(reference),
              fmt::join(found | std::views::take(5) | std::views::transform(arguments), " or "));
}

Result<StoredObjects> FindAllOfKind(ClusterView& view, std::string_view kind,
                                    const TargetPlace& place) {
  const auto kinds = KindsNamed(view, kind);
  if (!kinds) return Propagate(kinds);
  if (kinds->size() > 1)
    return Fail("{} could be {}", Quote(kind),
                fmt::join(*kinds | std::views::transform(&Resource::FullName), " or "));
  const Resource& resource = kinds->front();
  if (!resource.namespaced)
    return Fail("--all works within a namespace, and a {} is in none; name each one",
                resource.kind);
  const StoredObjects* const all =
      view.List({.group = std::string(resource.Group()),
                 .kind = resource.kind,
                 .name_space = std::string(NamespaceFor(resource, place)),
                 .metadata_only = true});
  if (!all) return std::unexpected(view.unread[resource.FullName()]);
  return *all;
}

std::vector<std::string> AsReferences(std::span<const std::string> words) {
  if (words.size() < 2 || words.front().contains('/')) return {words.begin(), words.end()};
  std::vector<std::string> references;
  for (const std::string& name : words.subspan(1)) references.push_back(words.front() + "/" + name);
  return references;
}

std::string ReferenceTo(const ObjectMeta& object) {
  return ShellWord(object.resource.FullName() + "/" + object.name);
}

std::string NamespaceFlag(const ObjectMeta& object) {
  return object.name_space.empty() ? "" : " -n " + ShellWord(object.name_space);
}

std::string TargetArguments(const ObjectMeta& object) {
  return ReferenceTo(object) + NamespaceFlag(object);
}

}  // namespace clustermark
