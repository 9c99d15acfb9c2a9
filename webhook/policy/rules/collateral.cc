// Cloud resources that destroy deletes, though someone means to keep them or they are not the
// cluster's.
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

// Empty for a resource that is the cluster's to delete.
std::string ReasonToKeep(const CloudFacts& facts) {
  const Ownership& ownership = facts.ownership;
  if (!facts.retained_by.empty())
    return fmt::format("is meant to be kept by {}", facts.retained_by);
  if (!ownership.backup_tool.empty())
    return fmt::format("is a backup by {}", ownership.backup_tool);
  if (ownership.shared) return "is marked shared";
  if (ownership.shared_by_another) return "is marked as shared with another cluster";
  if (ownership.marked || facts.dependency || facts.is_part) return "";
  if (!ownership.foreign.empty())
    return fmt::format("belongs to cluster {}", Quote(ownership.foreign.front().second));
  return ownership.has_known_name || !ownership.hint.empty() ? ""
                                                             : "does not seem to be the cluster's";
}

void CheckCollateral(const CloudFacts& facts, const AddFinding& add) {
  // Whoever clears a block would lose what is to be kept, unless told.
  const bool is_at_risk = facts.fate == Fate::kBlocks && !facts.retained_by.empty();
  if (facts.fate != Fate::kDeleted && !is_at_risk) return;
  const std::string reason_to_keep = ReasonToKeep(facts);
  if (reason_to_keep.empty()) return;
  Emit(add, {.severity = Severity::kDeny,
             .problem = is_at_risk ? reason_to_keep + ", but destroy deletes it as soon as it can"
                                   : fmt::format("{}, but destroy deletes it: {}", reason_to_keep,
                                                 facts.reason),
             .consequence = "It would be lost, with whatever it holds.",
             .remedy = fmt::format("To save it, take off its owned marks and mark it {}=shared.",
                                   facts.mark_key),
             .mark_change = MarkChange{std::string(facts.mark_key), "shared"}});
}

}  // namespace

Rule CollateralRule() {
  return {.id = "collateral",
          .summary = "Destroy must delete nothing that is to be kept, or is not the cluster's",
          .scopes = kCloud,
          .check_cloud = CheckCollateral};
}

}  // namespace clustermark
