// Finds the object that `KIND/NAME` on a command line means.
#pragma once

#include <string_view>
#include "kube/client.h"
#include "kube/discovery.h"
#include "kube/object_meta.h"

namespace clustermark {

struct Target {
  ObjectMeta meta;
  JsonDocument document;
};

// Without a namespace: the context's, else the one where OpenShift keeps the kind, else `default`.
Result<Target> FindTarget(KubeClient& client, const Discovery& discovery,
                          std::string_view reference, std::string_view name_space);

// The arguments that name exactly this object, quoted for a shell.
std::string TargetArguments(const ObjectMeta& object);

}  // namespace clustermark
