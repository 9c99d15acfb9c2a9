// What identifies an object in a cluster, and what holds its deletion.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "json/json.h"
#include "kube/resource.h"

namespace clustermark {

struct ObjectMeta {
  Resource resource;
  std::string name_space;
  std::string name;
  std::string uid;
  std::string version;
  std::vector<std::string> finalizers;
  std::optional<Time> deleted_at;

  static ObjectMeta Of(const Resource& resource, Json object);
  std::string Path() const { return resource.Path(name_space, name); }
  // `Machine openshift-machine-api/worker-a`.
  std::string Describe() const;
  bool Has(std::string_view finalizer) const;
};

}  // namespace clustermark
