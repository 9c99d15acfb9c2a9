#include "explain/target.h"
#include <fmt/ranges.h>
#include <ranges>
#include "base/object_name.h"
#include "base/text.h"
#include "model/object.h"

namespace clustermark {
namespace {

std::string_view DefaultNamespace(const KubeClient& client, const Resource& resource) {
  if (!client.default_namespace().empty()) return client.default_namespace();
  for (const JudgedKind& kind : JudgedKinds()) {
    if (kind.name == resource.kind && kind.group == resource.Group()) return kind.home;
  }
  return "default";
}

}  // namespace

Result<Target> FindTarget(KubeClient& client, const Discovery& discovery,
                          std::string_view reference, std::string_view name_space) {
  const std::vector<std::string_view> parts = Split(reference, '/');
  if (parts.size() != 2 || parts[0].empty() || parts[1].empty()) {
    return Fail("{} is not KIND/NAME, such as namespace/my-project", Quote(reference));
  }
  const std::vector<Resource> candidates = discovery.Named(parts[0]);
  if (candidates.empty()) {
    return Fail(
        "the cluster serves no kind {}{}; `kubectl api-resources` lists them", Quote(parts[0]),
        discovery.list_failures.empty() ? ""
                                        : fmt::format(", unless in {}, which is unavailable",
                                                      discovery.list_failures.front().what));
  }
  std::vector<Target> found;
  std::string absent;
  for (const Resource& resource : candidates) {
    const auto place = name_space.empty() ? DefaultNamespace(client, resource) : name_space;
    auto object = client.Get(resource.Path(place, parts[1]));
    if (object) {
      found.push_back({ObjectMeta::Of(resource, object->root()), std::move(*object)});
    } else if (!object.error().NotFound()) {
      return std::unexpected(object.error().message);
    } else if (absent.empty()) {
      absent =
          fmt::format("{} does not exist{}",
                      DescribeObject(resource.kind, resource.namespaced ? place : "", parts[1]),
                      resource.namespaced ? "; -n gives another namespace" : "");
    }
  }
  if (found.empty()) return std::unexpected(absent);
  if (found.size() == 1) return std::move(found.front());
  const auto arguments = [](const Target& target) { return TargetArguments(target.meta); };
  return Fail("{} could be {}", Quote(reference),
              fmt::join(found | std::views::transform(arguments), " or "));
}

std::string TargetArguments(const ObjectMeta& object) {
  return ShellWord(object.resource.FullName() + "/" + object.name) +
         (object.name_space.empty() ? "" : " -n " + ShellWord(object.name_space));
}

}  // namespace clustermark
