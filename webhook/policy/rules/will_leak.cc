// Cloud resources that the cluster uses or made, and that destroy would leave.
#include <algorithm>
#include "policy/rules.h"

namespace clustermark {
namespace {

bool Leaks(const CloudFacts& facts, Origin origin) {
  const Ownership& ownership = facts.ownership;
  if (facts.fate != Fate::kSurvives || facts.is_part || ownership.shared) return false;
  if (ownership.marked || origin == Origin::kCreated) return true;
  // What is borrowed from another cluster goes with that one.
  if (!ownership.foreign.empty()) return false;
  return !ownership.hint.empty() ||
         (facts.dependency && !ownership.is_infrastructure && !facts.has_other_users);
}

void CheckWillLeak(const CloudFacts& facts, const AddFinding& add) {
  const Ownership& ownership = facts.ownership;
  Origin origin = facts.dependency ? facts.dependency->origin : Origin::kUnclear;
  if (!ownership.hint.empty()) origin = std::max(origin, Origin::kUnclear);
  if (!Leaks(facts, origin)) return;
  std::string sign =
      fmt::format("has {}", ownership.marked ? "this cluster's mark" : ownership.hint);
  if (facts.dependency) sign = fmt::format("is used by {}", facts.dependency->user);
  Finding finding{.severity = Severity::kDeny,
                  .problem = fmt::format("{}, but {}", sign, facts.reason),
                  .consequence = "It would outlive the cluster and keep costing money."};
  MarkChange& change =
      finding.mark_change.emplace(std::string(facts.mark_key), "owned", !ownership.foreign.empty());
  const std::string owned(facts.owned_mark.empty() ? change.key + "=owned" : facts.owned_mark);
  if (!facts.retained_by.empty()) {
    change.value = "shared";
    finding.remedy = fmt::format(
        "A Retain policy means to keep it: mark it {}=shared, and delete it yourself when it is no "
        "longer needed.",
        change.key);
  } else if (origin == Origin::kBorrowed) {
    change.value = "shared";
    finding.remedy = fmt::format(
        "The cluster does not seem to have made it: mark it {}=shared, and delete it yourself when "
        "it is no longer needed.",
        change.key);
  } else if (origin == Origin::kUnclear) {
    change.needs_decision = true;
    finding.remedy = fmt::format("If destroy should delete it, mark it {}; otherwise {}.", owned,
                                 change.key.empty() ? "exempt it" : change.key + "=shared");
  } else {
    finding.remedy = fmt::format("Mark it {}.", owned);
  }
  Emit(add, std::move(finding));
}

}  // namespace

Rule WillLeakRule() {
  return {.id = "will-leak",
          .summary = "Destroy must delete every cloud resource that the cluster uses or made",
          .scopes = kCloud,
          .check_cloud = CheckWillLeak};
}

}  // namespace clustermark
