// Lists many kinds at once, and says which it could not.
#pragma once

#include <functional>
#include <span>
#include <vector>
#include "json/json.h"
#include "kube/discovery.h"

namespace clustermark {

// Metadata lists of every kind that has these verbs: in one namespace, or with none everywhere.
std::vector<Query> EveryKind(const Discovery& discovery, std::string_view name_space,
                             std::initializer_list<std::string_view> verbs);

// `visit` gets the query's position. It runs on several threads, each with a query of its own.
std::vector<ListFailure> ListMany(KubeApi& client, std::span<const Query> queries,
                                  const std::function<void(std::size_t, Json)>& visit,
                                  const std::stop_token& stop = {});

}  // namespace clustermark
