// Cloud resources on which destroy would refuse to start, or retry without end.
#include "policy/rules.h"

namespace clustermark {
namespace {

void CheckWillBlock(const CloudFacts& facts, const AddFinding& add) {
  if (facts.fate != Fate::kBlocks || facts.is_part) return;
  Emit(add, {.severity = Severity::kDeny,
             .problem = fmt::format("blocks destroy: {}", facts.reason),
             .consequence = "Destroy would never finish.",
             .remedy = std::string(facts.remedy)});
}

}  // namespace

Rule WillBlockRule() {
  return {.id = "will-block",
          .summary = "Destroy must be able to delete all that it matches",
          .scopes = kCloud,
          .check_cloud = CheckWillBlock};
}

}  // namespace clustermark
