#include "kube/object_meta.h"
#include <algorithm>
#include "base/object_name.h"

namespace clustermark {

ObjectMeta ObjectMeta::Of(const Resource& resource, Json object) {
  const Json metadata = object["metadata"];
  const Json deleted = metadata["deletionTimestamp"];
  return {.resource = resource,
          .name_space = std::string(metadata["namespace"].Text()),
          .name = std::string(metadata["name"].Text()),
          .uid = std::string(metadata["uid"].Text()),
          .version = std::string(metadata["resourceVersion"].Text()),
          .finalizers = metadata["finalizers"].Strings(),
          .deleted_at = deleted.IsString() ? ParseTime(deleted.Text()) : std::nullopt};
}

std::string ObjectMeta::Describe() const { return DescribeObject(resource.kind, name_space, name); }

bool ObjectMeta::Has(std::string_view finalizer) const {
  return std::ranges::contains(finalizers, finalizer);
}

}  // namespace clustermark
