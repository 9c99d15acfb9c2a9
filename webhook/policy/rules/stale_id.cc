// An earlier id of the cluster, anywhere in an object. After a reinstall it is in subnets, images,
// health checks and autoscalers too, and correcting the label alone hides them.
#include "base/text.h"
#include "policy/rules.h"

namespace clustermark {
namespace {

std::string Problem(const Trace& trace, std::string_view id) {
  const std::string_view verb = trace.field.Pointer().empty() ? "this line has" : "has";
  if (id.empty()) return fmt::format("{} the old id {}", verb, Quote(trace.id));
  return fmt::format("{} {}{}, but this cluster's id is {}", verb,
                     trace.is_guess ? "what looks like the old id " : "the old id ",
                     Quote(trace.id), Quote(id));
}

std::string StaleIdRemedy(const Trace& trace, const Subject& subject) {
  if (!trace.obstacle.empty()) return std::string(trace.obstacle);
  const std::string id = Quote(subject.cluster.id);
  const Kind kind = subject.object.kind();
  const std::string& field = trace.field.Pointer();
  if (subject.live && kind == Kind::kControlPlaneMachineSet) {
    return "A change here replaces every master, so make one only if what it names is gone.";
  }
  const bool is_fixed = kind == Kind::kMachine || field == "/metadata/name" ||
                        (kind == Kind::kMachineSet && field.contains("/matchLabels/"));
  std::string remedy = fmt::format(
      "Replace {} {}.", subject.live && is_fixed ? "the object with one that has" : "it with", id);
  if (trace.is_guess) remedy += fmt::format(" `--old-id {}` finds it elsewhere too.", trace.id);
  return remedy;
}

void CheckStaleId(const Subject& subject, const AddFinding& add) {
  for (const Trace& trace : subject.existing.traces) {
    Finding* const finding = add(Severity::kWarn, trace.field, trace.id);
    if (!finding) continue;
    finding->problem = Problem(trace, subject.cluster.id);
    finding->consequence = "Whatever it names or selects went with that cluster.";
    finding->remedy = StaleIdRemedy(trace, subject);
  }
}

}  // namespace

Rule StaleIdRule() {
  return {.id = "stale-id",
          .summary = "Nothing should hold an earlier id of the cluster",
          .scopes = kFiles | kExisting,
          .reads = {"metadata", "spec"},
          .check = CheckStaleId,
          // Whoever accepts an adopted set's label accepts its subnet too.
          .exempt_with = "cluster-id"};
}

}  // namespace clustermark
