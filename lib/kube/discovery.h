// Learns which kinds an API server serves.
#pragma once

#include <span>
#include <stop_token>
#include <string>
#include <vector>
#include "kube/api.h"
#include "kube/resource.h"

namespace clustermark {

// How many calls to have in flight, for jobs that make many. The API server's default share for one
// user is larger.
inline constexpr std::size_t kCallsAtOnce = 8;

struct ServedKind {
  Resource resource;
  // In lower case: the kind, the plural and the short names.
  std::vector<std::string> names;
  std::vector<std::string> verbs;

  bool Can(std::string_view verb) const;
};

// A part of the cluster that could not be read.
struct ListFailure {
  std::string what;
  std::string cause;
};

struct Discovery {
  // Each kind once, in its most preferred version.
  std::vector<ServedKind> kinds;
  // Group versions that did not answer.
  std::vector<ListFailure> list_failures;

  // Null if it is not served.
  const Resource* Find(std::string_view group, std::string_view kind) const;
  // What kubectl could mean by `machine`, `ns` or `machines.machine.openshift.io`.
  std::vector<Resource> Named(std::string_view name) const;
};

// With no groups, all of them.
ApiResult<Discovery> Discover(KubeApi& client, std::span<const std::string_view> groups = {},
                              const std::stop_token& stop = {});

}  // namespace clustermark
