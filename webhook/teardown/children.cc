#include "teardown/children.h"

#include <algorithm>
#include <array>

#include <fmt/ranges.h>

#include "kube/discovery.h"

namespace clustermark {
namespace {

// Beyond this many parents, all labelled objects are listed, which keeps the URL short.
constexpr std::size_t kMostNamesInSelector = 50;

// A name may be longer than a label's value or hold a colon, and the selector would be refused.
bool FitsSelector(std::string_view name) {
  const auto is_alphanumeric = [](unsigned char c) { return std::isalnum(c) != 0; };
  return name.size() <= 63 && is_alphanumeric(name.front()) && is_alphanumeric(name.back()) &&
         std::ranges::all_of(name,
                             [&](char c) { return is_alphanumeric(c) || c == '-' || c == '.'; });
}

std::string Selector(const std::string& label, const std::set<std::string>& parents) {
  if (parents.size() > kMostNamesInSelector || !std::ranges::all_of(parents, FitsSelector)) {
    return label;
  }
  return fmt::format("{} in ({})", label, fmt::join(parents, ","));
}

}  // namespace

ApiResult<Query> QueryFor(KubeClient& client, const Collection& collection,
                          const std::stop_token& stop) {
  // Any version will do, as only metadata is used: an upgrade may retire the configured one.
  const std::array group = {GroupOf(collection.api_version)};
  const auto discovery = Discover(client, group, stop);
  if (!discovery) return Pass(discovery);
  const Resource* const resource = discovery->Find(group[0], collection.kind);
  if (!resource && !discovery->gaps.empty()) {
    return std::unexpected(ApiError{0, discovery->gaps.front().cause});
  }
  if (!resource) {
    return std::unexpected(ApiError{404, fmt::format("the cluster serves no {} in {}",
                                                     collection.kind, collection.api_version)});
  }
  if (resource->namespaced == collection.name_space.empty()) {
    return std::unexpected(
        ApiError{400, fmt::format("the config must give {} {}", collection.kind,
                                  resource->namespaced ? "a namespace" : "clusterScoped: true")});
  }
  return Query{.resource = *resource, .name_space = collection.name_space, .metadata_only = true};
}

Children ListChildren(KubeClient& client, const TeardownEntry& entry,
                      const std::set<std::string>& parents, const std::stop_token& stop) {
  Children children;
  for (const auto& [collection, label] : entry.children) {
    auto query = QueryFor(client, collection, stop);
    if (!query && query.error().NotFound()) continue;
    const auto listed = query.and_then([&](Query& found) {
      found.labels = Selector(label, parents);
      const auto add = [&](Json child) {
        const std::string owner(child["metadata"]["labels"][label].Text());
        if (parents.contains(owner))
          children.of[owner].push_back(Stored::Of(found.resource, child));
      };
      return client.List(found, add, stop);
    });
    if (listed) continue;
    if (listed.error().IsPassing()) children.unread.worth_retrying = true;
    children.unread.names.push_back(
        fmt::format("any {} ({})", collection.kind, listed.error().message));
  }
  return children;
}

}  // namespace clustermark
