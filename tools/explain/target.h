// Finds the objects that `KIND/NAME` on a command line means.
#pragma once

#include <string>
#include <string_view>
#include "explain/view.h"

namespace clustermark {

struct TargetPlace {
  // From -n.
  std::string name_space;
  // The kubeconfig's context's.
  std::string default_namespace;
};

// With no namespace from either: where OpenShift keeps the kind, else `default`; in a dump, the
// only object of that name. A Project stands for its namespace.
Result<const StoredObject*> FindTarget(ClusterView& view, std::string_view reference,
                                       const TargetPlace& place);
// Those of a namespaced kind in one namespace.
Result<StoredObjects> FindAllOfKind(ClusterView& view, std::string_view kind,
                                    const TargetPlace& place);

// `KIND/NAME` or `KIND NAME...`, as kubectl takes them, as a list of `KIND/NAME`.
std::vector<std::string> AsReferences(std::span<const std::string> words);
// These name exactly this object, quoted for a shell.
std::string ReferenceTo(const ObjectMeta& object);
std::string NamespaceFlag(const ObjectMeta& object);
std::string TargetArguments(const ObjectMeta& object);

}  // namespace clustermark
