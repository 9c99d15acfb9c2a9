// Names a kind as the API server serves it, and builds its paths.
#pragma once

#include <string>
#include <string_view>

namespace clustermark {

struct Resource {
  std::string api_version;
  std::string kind;
  std::string plural;
  bool namespaced = true;

  std::string_view Group() const;
  // `machines.machine.openshift.io`, as kubectl takes it.
  std::string FullName() const;
  // Without a namespace, across all of them. Without a name, the collection.
  std::string Path(std::string_view name_space = {}, std::string_view name = {}) const;
  bool operator==(const Resource&) const = default;
};

// `/api/v1` or `/apis/apps/v1`.
std::string GroupVersionPath(std::string_view api_version);

}  // namespace clustermark
