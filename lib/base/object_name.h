// How Kubernetes names objects and their kinds, for the client and the engine alike.
#pragma once

#include <fmt/format.h>
#include <string>
#include <string_view>

namespace clustermark {

// `apps` for `apps/v1`, and nothing for `v1`.
inline std::string_view GroupOf(std::string_view api_version) {
  return api_version.contains('/') ? api_version.substr(0, api_version.find('/')) : "";
}

// `Kind namespace/name`, with each part cut at the longest that Kubernetes allows.
inline std::string DescribeObject(std::string_view kind, std::string_view name_space,
                                  std::string_view name) {
  return fmt::format("{} {}{}{}", kind.substr(0, 63), name_space.substr(0, 63),
                     name_space.empty() ? "" : "/", name.substr(0, 253));
}

}  // namespace clustermark
