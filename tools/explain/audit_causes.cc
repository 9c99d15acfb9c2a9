#include "explain/audit_causes.h"
#include "explain/explain.h"

namespace clustermark {
namespace {

// `explain` shows the rest.
constexpr std::size_t kMostCauses = 3;

bool IsStuck(const Entry& entry) { return entry.finding.rule == "stuck-finalizer"; }

}  // namespace

bool HasStuckObject(const Report& report) {
  return std::ranges::any_of(report.judged, [](const Judged& object) {
    return std::ranges::any_of(object.entries, IsStuck);
  });
}

void AddRootCauses(ClusterView& view, Time now, Report& report) {
  Explanation explanation(view, {.now = now, .sends_dry_runs = false});
  for (Judged& object : report.judged) {
    const auto entry = std::ranges::find_if(object.entries, IsStuck);
    if (entry == object.entries.end()) continue;
    const Presence stored =
        view.Get(GroupOf(object.api_version), object.kind, object.name_space, object.name);
    if (!stored.object) continue;
    for (const std::size_t cause :
         explanation.CausesOf(std::array{explanation.Explain(*stored.object)}) |
             std::views::take(kMostCauses))
      entry->notes.push_back("Root cause: " + explanation.causes()[cause].cause.text);
  }
}

}  // namespace clustermark
