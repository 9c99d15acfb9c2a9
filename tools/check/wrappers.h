// The kinds that carry other objects to a cluster, and where they keep them.
#pragma once

#include <functional>
#include "model/object.h"

namespace clustermark {

enum class Wrapped {
  kObject,
  // With `${NAME}` for a Template's parameters.
  kObjectWithParameters,
  // A policy says that it must not exist, so an old id in it is meant.
  kUnwantedObject,
  // A policy's list of object templates, as text that is YAML once it is rendered.
  kRawTemplates,
  // A kustomize patch, as text.
  kPatchText,
  // Hive's patch, with the kind that it is for.
  kSyncPatch,
};

using WrappedVisitor = std::function<void(const Field&, Wrapped)>;

bool IsKustomization(const Object& object, std::string_view file);

// `at` is the wrapper's path. False for any other kind.
bool ForEachWrapped(const Object& wrapper, const FieldPath& at, std::string_view file,
                    const WrappedVisitor& visit);
// For a ConfigurationPolicy's list, whether it was written as a list or as text.
void ForEachObjectTemplate(const Field& templates, const WrappedVisitor& visit);

}  // namespace clustermark
