#include "teardown/children.h"
#include <fmt/ranges.h>
#include <algorithm>
#include <array>
#include "base/object_name.h"
#include "base/text.h"

namespace clustermark {
namespace {

// Beyond this many parents, all labelled objects are listed, which keeps the URL short.
constexpr std::size_t kMostNamesInSelector = 50;

// A name may be longer than a label's value or hold a colon, and the selector would be refused.
bool FitsSelector(std::string_view name) { return name.size() <= 63 && IsName(name, "-."); }

std::string Selector(const std::string& label, const std::set<std::string>& parents) {
  if (parents.size() > kMostNamesInSelector || !std::ranges::all_of(parents, FitsSelector)) {
    return label;
  }
  return fmt::format("{} in ({})", label, fmt::join(parents, ","));
}

}  // namespace

ApiResult<Resource> ResourceOf(const Collection& collection, const Discovery& discovery) {
  // Any version will do, as only metadata is used: an upgrade may retire the configured one.
  const Resource* const resource = discovery.Find(GroupOf(collection.api_version), collection.kind);
  if (resource && resource->namespaced != collection.name_space.empty()) return *resource;
  if (resource) {
    return std::unexpected(
        ApiError{400, fmt::format("the config must give {} {}", collection.kind,
                                  resource->namespaced ? "a namespace" : "clusterScoped: true")});
  }
  for (const auto& [version, cause] : discovery.list_failures) {
    if (GroupOf(version) == GroupOf(collection.api_version))
      return std::unexpected(ApiError{0, cause});
  }
  const std::vector<Resource> alike = discovery.Named(collection.kind);
  return std::unexpected(ApiError{
      404,
      fmt::format("the cluster serves no {} in {}; {}", collection.kind, collection.api_version,
                  alike.empty()
                      ? "install that kind, or correct the config"
                      : fmt::format("write {} in {}", alike[0].kind, alike[0].api_version))});
}

std::vector<ListFailure> UnusableKinds(std::span<const TeardownEntry> entries,
                                       const Discovery& discovery) {
  std::vector<ListFailure> list_failures;
  for (const auto& [index, entry] : std::views::enumerate(entries)) {
    if (entry.retired) continue;
    std::vector<Collection> kinds = {entry.parent};
    kinds.append_range(entry.children | std::views::transform(&ChildSelector::collection));
    for (const Collection& kind : kinds) {
      const auto resource = ResourceOf(kind, discovery);
      if (!resource)
        list_failures.push_back({fmt::format("teardown[{}]", index), resource.error().message});
    }
  }
  return list_failures;
}

ApiResult<Query> QueryFor(KubeApi& client, const Collection& collection,
                          const std::stop_token& stop) {
  return Discover(client, std::array{GroupOf(collection.api_version)}, stop)
      .and_then(std::bind_front(ResourceOf, collection))
      .transform([&](const Resource& resource) {
        return Query{
            .resource = resource, .name_space = collection.name_space, .metadata_only = true};
      });
}

Children ListChildren(KubeApi& client, const TeardownEntry& entry,
                      const std::set<std::string>& parents, const std::stop_token& stop) {
  Children children;
  for (const auto& [collection, label] : entry.children) {
    auto query = QueryFor(client, collection, stop);
    const auto listed = query.and_then([&](Query& found) {
      found.labels = Selector(label, parents);
      const auto add = [&](Json child) {
        const std::string owner(child["metadata"]["labels"][label].Text());
        if (parents.contains(owner))
          children.of[owner].push_back(ObjectMeta::Of(found.resource, child));
      };
      return client.List(found, add, stop);
    });
    if (listed) continue;
    const std::string& name = children.unlisted.names.emplace_back(
        fmt::format("any {} ({})", collection.kind, listed.error().message));
    if (listed.error().IsTransient()) {
      children.unlisted.worth_retrying = true;
    } else {
      children.faults.push_back(name);
    }
  }
  return children;
}

}  // namespace clustermark
