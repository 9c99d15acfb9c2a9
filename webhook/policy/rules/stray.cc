// Instances that are marked as the cluster's, though it does not know them.
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckStray(const CloudFacts& facts, const AddFinding& add) {
  if (!facts.needs_machine || facts.dependency || !facts.ownership.marked) return;
  Emit(add, {.problem = "has this cluster's mark, but no Machine or Node",
             .consequence = "It costs money until destroy deletes it.",
             .remedy = "If `oc get nodes` lacks it too and nothing needs it, delete it. If it must "
                       "survive, remove the mark."});
}

}  // namespace

Rule StrayRule() {
  return {.id = "stray",
          .summary = "A marked instance must have a Machine or a Node",
          .scopes = kCloud,
          .check_cloud = CheckStray};
}

}  // namespace clustermark
