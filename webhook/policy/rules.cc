// The registry. A new rule is one file in rules/, its declaration and its row.
#include <array>

#include "policy/rule.h"
#include "policy/rules/checks.h"

namespace clustermark {

std::span<const Rule> Rules() {
  static const auto kRules = std::to_array<Rule>({
      {"cluster-id",
       "The cluster id must be the cluster's infrastructure name",
       CheckClusterId,
       {"metadata.labels", "spec.authoritativeAPI", "spec.clusterName", "spec.selector",
        "spec.template"}},
      {"foreign-owner",
       "Nothing may carry another cluster's owned mark",
       CheckForeignOwner,
       {"metadata.labels", "spec.providerSpec", "spec.template"}},
      {"destroy-scope",
       "Instances must be where destroy looks",
       CheckDestroyScope,
       {"spec.machineNamePrefix", "spec.providerSpec", "spec.template"}},
      {"destroy-blocker",
       "Instances and disks must go when they are deleted",
       CheckDestroyBlocker,
       {"spec.providerSpec", "spec.template"}},
      {"missing-mark", "Existing objects should carry this cluster's mark"},
      {"missing-finalizer", "Existing objects should carry their owner's finalizer"},
      {"orphaned-child", "Children must go with their parent"},
      {"stuck-finalizer", "Deletions must finish"},
      {"will-leak", "Destroy must match every cloud resource that the cluster uses"},
      {"stray", "A marked instance must have a Machine or a Node"},
  });
  return kRules;
}

}  // namespace clustermark
