#include "kube/list_many.h"

#include <algorithm>

#include "system/threads.h"

namespace clustermark {

std::vector<Query> EveryKind(const Discovery& discovery, std::string_view name_space,
                             std::initializer_list<std::string_view> verbs) {
  std::vector<Query> queries;
  for (const ServedKind& served : discovery.kinds) {
    if (!name_space.empty() && !served.resource.namespaced) continue;
    if (!std::ranges::all_of(verbs, std::bind_front(&ServedKind::Can, &served))) continue;
    queries.push_back({.resource = served.resource,
                       .name_space = std::string(name_space),
                       .metadata_only = true});
  }
  return queries;
}

std::vector<ListFailure> ListMany(KubeApi& client, std::span<const Query> queries,
                                  const std::function<void(std::size_t, Json)>& visit,
                                  const std::stop_token& stop) {
  std::vector<ListFailure> list_failures(queries.size());
  ParallelFor(queries.size(), kCallsAtOnce, [&](std::size_t i) {
    const auto listed = client.List(queries[i], [&](Json object) { visit(i, object); }, stop);
    // A kind that was removed after discovery has no objects.
    if (listed || listed.error().NotFound()) return;
    list_failures[i] = {queries[i].resource.FullName(), listed.error().message};
  });
  std::erase_if(list_failures, [](const ListFailure& failure) { return failure.what.empty(); });
  return list_failures;
}

}  // namespace clustermark
