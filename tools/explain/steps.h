// A cause's steps as they are printed: the repairs, and then what would force it.
#pragma once

#include "explain/explain.h"

namespace clustermark {

// `cluster_arguments` end each command, so that it reaches the same cluster.
std::vector<RepairStep> StepsOf(const ExplainedCause& cause, const Explanation& explanation,
                                std::string_view cluster_arguments);

// The objects must be in one namespace.
std::string ReleaseCommand(std::span<const ObjectMeta* const> objects, std::string_view finalizer);

// The cause's own objects, and then those that wait for them.
class HeldObjects {
 public:
  explicit HeldObjects(const Explanation& explanation);
  std::vector<std::size_t> Of(const ExplainedCause& cause) const;

 private:
  std::multimap<std::size_t, std::size_t> waiters_;
};

}  // namespace clustermark
