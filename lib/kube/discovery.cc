#include "kube/discovery.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// Asking each group, unlike the aggregated list, also shows whether its server is up right now.
ApiResult<std::vector<ServedKind>> KindsOf(KubeApi& client, const std::string& api_version,
                                           const std::stop_token& stop) {
  const auto listed = client.Get(GroupVersionPath(api_version) + "?timeout=10s", stop);
  if (!listed) return Propagate(listed);
  std::vector<ServedKind> kinds;
  for (const Json item : listed->root()["resources"].Items()) {
    const std::string plural(item["name"].Text());
    if (plural.contains('/')) continue;
    const std::string kind(item["kind"].Text());
    ServedKind served{{api_version, kind, plural, item["namespaced"].IsTrue()},
                      item["shortNames"].Strings(),
                      item["verbs"].Strings()};
    served.names.insert(served.names.end(), {Lowercase(kind), plural});
    kinds.push_back(std::move(served));
  }
  return kinds;
}

}  // namespace

bool ServedKind::Can(std::string_view verb) const { return std::ranges::contains(verbs, verb); }

const Resource* Discovery::Find(std::string_view group, std::string_view kind) const {
  for (const ServedKind& served : kinds) {
    if (served.resource.kind == kind && served.resource.Group() == group) return &served.resource;
  }
  return nullptr;
}

std::vector<Resource> Discovery::Named(std::string_view name) const {
  const std::string lower = Lowercase(name);
  const std::string word = lower.substr(0, lower.find('.'));
  const std::string qualifier = lower.substr(word.size());
  std::vector<Resource> found;
  for (const auto& [resource, names, verbs] : kinds) {
    const std::string group = fmt::format(".{}", resource.Group());
    const std::string version = resource.api_version.substr(resource.api_version.find('/') + 1);
    if (std::ranges::contains(names, word) && (qualifier.empty() || qualifier == group ||
                                               qualifier == fmt::format(".{}{}", version, group))) {
      found.push_back(resource);
    }
  }
  // As in kubectl, the core group comes first and wins.
  if (!found.empty() && found.front().Group().empty()) found.resize(1);
  return found;
}

ApiResult<Discovery> Discover(KubeApi& client, std::span<const std::string_view> groups,
                              const std::stop_token& stop) {
  const auto listed = client.Get("/apis", stop);
  if (!listed) return Propagate(listed);
  std::vector<std::string> versions;
  if (groups.empty() || std::ranges::contains(groups, std::string_view())) versions = {"v1"};
  for (const Json group : listed->root()["groups"].Items()) {
    if (!groups.empty() && !std::ranges::contains(groups, group["name"].Text())) continue;
    for (const Json version : group["versions"].Items()) {
      versions.emplace_back(version["groupVersion"].Text());
    }
  }
  std::vector<ApiResult<std::vector<ServedKind>>> answers(versions.size());
  ParallelFor(versions.size(), kCallsAtOnce,
              [&](std::size_t i) { answers[i] = KindsOf(client, versions[i], stop); });

  Discovery discovery;
  std::set<std::string> seen;
  for (std::size_t i = 0; i < versions.size(); ++i) {
    if (!answers[i]) discovery.list_failures.push_back({versions[i], answers[i].error().message});
    for (ServedKind& served : std::move(answers[i]).value_or(std::vector<ServedKind>())) {
      if (!seen.insert(served.resource.FullName()).second) continue;
      discovery.kinds.push_back(std::move(served));
    }
  }
  return discovery;
}

}  // namespace clustermark
