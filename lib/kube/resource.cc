#include "kube/resource.h"
#include "base/object_name.h"
#include "base/text.h"

namespace clustermark {

std::string_view Resource::Group() const { return GroupOf(api_version); }

std::string Resource::FullName() const {
  return Group().empty() ? plural : fmt::format("{}.{}", plural, Group());
}

std::string Resource::Path(std::string_view name_space, std::string_view name) const {
  std::string path = GroupVersionPath(api_version);
  if (namespaced && !name_space.empty()) path += "/namespaces/" + PercentEncode(name_space);
  path += "/" + PercentEncode(plural);
  if (!name.empty()) path += "/" + PercentEncode(name);
  return path;
}

std::string GroupVersionPath(std::string_view api_version) {
  std::string path = api_version.contains('/') ? "/apis" : "/api";
  for (const std::string_view part : Split(api_version, '/')) path += "/" + PercentEncode(part);
  return path;
}

}  // namespace clustermark
