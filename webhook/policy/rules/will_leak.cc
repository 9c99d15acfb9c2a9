// Cloud resources that the cluster uses, and that destroy would not find.
#include "policy/rules.h"

namespace clustermark {
namespace {

void Check(const CloudFacts& facts, const AddFinding& add) {
  const auto& [name, dependency, ownership, key, owner_by_name, needs_machine] = facts;
  if ((!dependency && !ownership.has_legacy_mark) || ownership.IsDestroyed() || ownership.shared)
    return;
  const Origin origin = dependency ? dependency->origin : Origin::kUnclear;
  // What is borrowed from another cluster goes with that one.
  if (origin != Origin::kCreated && !ownership.foreign.empty()) return;
  if (dependency && dependency->is_deleted_with_instance) return;
  Finding finding{.severity = Severity::kDeny,
                  .problem = fmt::format(
                      "{}, but {}",
                      dependency ? "is used by " + dependency->user : "is tagged as this cluster's",
                      ownership.has_legacy_mark ? "destroy does not match its legacy tag"
                                                : "has no mark that destroy matches"),
                  .consequence = "It would outlive the cluster and keep costing money."};
  if (!ownership.out_of_scope.empty()) {
    finding.problem = fmt::format("is in {}, where destroy does not look", ownership.out_of_scope);
    finding.remedy = "Delete it, or what uses it, before destroy.";
    Emit(add, std::move(finding));
    return;
  }
  if (origin == Origin::kCreated) {
    finding.remedy = fmt::format("Mark it {}=owned.", key);
  } else if (origin == Origin::kBorrowed) {
    finding.remedy = fmt::format(
        "The cluster does not seem to have made it: mark it {}=shared, and delete it yourself when "
        "it is no longer needed.",
        key);
  } else {
    finding.remedy =
        fmt::format("If destroy should delete it, mark it {}=owned; otherwise shared.", key);
  }
  const bool is_risky = dependency && dependency->has_rival_groups;
  if (is_risky) {
    finding.remedy +=
        " But the cloud controller stops syncing classic balancers when two of an instance's "
        "groups have that key; if another has it, exempt this one instead.";
  }
  finding.mark_change = {key, origin == Origin::kBorrowed ? "shared" : "owned",
                         origin == Origin::kUnclear || is_risky || !ownership.foreign.empty()};
  Emit(add, std::move(finding));
}

}  // namespace

Rule WillLeakRule() {
  return {.id = "will-leak",
          .summary = "Destroy must match every cloud resource that the cluster uses",
          .scopes = kCloud,
          .check_cloud = Check};
}

}  // namespace clustermark
