// An audit for a person. A cluster's hundreds of Machines have only a handful of causes.
#include <algorithm>
#include <map>
#include <tuple>
#include "report/formats.h"

namespace clustermark {
namespace {

constexpr std::size_t kMostNames = 3;

// `{}` stands for the objects.
struct Step {
  std::string_view rule;
  std::string_view text;
};

// Among findings of one severity, in the order of their urgency.
constexpr auto kSteps = std::to_array<Step>({
    {"cluster-id", "Repair or replace what has a wrong cluster id: {}."},
    {"foreign-owner", "Repair or replace what carries another cluster's mark: {}."},
    {"stuck-finalizer", "Run `clustermark explain` on what is stuck in deletion: {}."},
    {"stale-id", "Take the old id out of {}."},
    {"destroy-scope", "Before destroy, move or delete what it would not find: {}."},
    {"destroy-blocker", "Change the settings that outlast a deletion, in {}."},
    {"orphaned-child", "Look at what has lost its parent: {}."},
    {"missing-finalizer", "See why a finalizer is missing from {}."},
    {"missing-mark", "Replace what lacks its provider's marks: {}."},
});

bool IsForBackfill(const Entry& entry) {
  return entry.finding.rule == "missing-mark" &&
         entry.finding.field.Pointer().starts_with("/metadata/labels/");
}

// Lower is sooner.
std::pair<bool, std::ptrdiff_t> RankOf(const Entry& entry) {
  return {entry.finding.severity != Severity::kDeny,
          std::ranges::find(kSteps, entry.finding.rule, &Step::rule) - kSteps.begin()};
}

// An object with its findings, and the Machines of its set that only repeat them.
struct Cause {
  Judged object;
  std::vector<std::string> machines;

  bool Explains(const Judged& machine) const {
    return std::ranges::all_of(machine.entries, [&](const Entry& entry) {
      return std::ranges::any_of(object.entries, [&](const Entry& own) {
        return own.finding.rule == entry.finding.rule &&
               (own.finding.value == entry.finding.value || entry.finding.value.empty());
      });
    });
  }
};

std::vector<Cause> FoldMachines(std::vector<Judged> objects) {
  // A set comes before its Machines.
  std::ranges::stable_partition(objects, [](const Judged& each) { return each.set_name.empty(); });
  std::vector<Cause> causes;
  std::multimap<std::pair<std::string, std::string>, std::size_t> by_set;
  for (Judged& object : objects) {
    const std::pair set(object.name_space, object.set_name.empty() ? object.name : object.set_name);
    const auto [first, last] = by_set.equal_range(set);
    const auto same = std::ranges::find_if(first, last, [&](const auto& known) {
      return !object.set_name.empty() && causes[known.second].Explains(object);
    });
    if (same != last) {
      causes[same->second].machines.push_back(object.name);
      continue;
    }
    if (!object.set_name.empty() || object.kind.ends_with("MachineSet"))
      by_set.emplace(set, causes.size());
    causes.push_back({std::move(object)});
  }
  return causes;
}

Printout StepsAsText(const std::vector<Cause>& causes, std::size_t unmarked) {
  std::map<std::pair<bool, std::ptrdiff_t>, std::vector<std::string>> by_rank;
  std::string set_to_replace;
  for (const auto& [object, machines] : causes) {
    const bool is_replaced = std::ranges::any_of(
        object.entries, [](const Entry& entry) { return entry.finding.rule == "cluster-id"; });
    for (const Entry& entry : object.entries) {
      // Its replacement has neither the old id nor that id's marks.
      if (is_replaced && IsOneOf(entry.finding.rule, {"stale-id", "foreign-owner"})) continue;
      std::vector<std::string>& names = by_rank[RankOf(entry)];
      const std::string name = fmt::format("{} {}", object.kind, object.name);
      if (names.empty() || names.back() != name) names.push_back(name);
      if (set_to_replace.empty() && object.kind == "MachineSet" &&
          object.api_version.starts_with("machine.openshift.io/") &&
          entry.finding.rule == "cluster-id" &&
          entry.finding.field.Pointer().contains("selector")) {
        set_to_replace =
            fmt::format("{} -n {}", ShellWord(object.name), ShellWord(object.name_space));
      }
    }
  }
  Printout text;
  std::size_t number = 0;
  for (const auto& [rank, names] : by_rank) {
    const Step& step = kSteps.at(rank.second);
    text.Line("  {}. {}", ++number,
              fmt::format(fmt::runtime(step.text), FirstFew(names, kMostNames)));
    if (step.rule != "cluster-id" || set_to_replace.empty()) continue;
    text.Line("     This prints a set's replacement:")
        .Line("     oc get machinesets.machine.openshift.io {} -o yaml | clustermark fix -",
              std::exchange(set_to_replace, ""));
  }
  if (unmarked > 0) {
    text.Line(
        "  {}. Run `clustermark backfill`: this cluster's mark is missing from {} [missing-mark].",
        ++number, Count(unmarked, "object"));
  }
  return number == 0 ? text : Printout().Line("What to do first:") += text;
}

}  // namespace

Printout AuditAsText(const Report& report, bool colour) {
  std::size_t unmarked = 0;
  std::vector<Judged> objects;
  for (const Judged& object : report.judged) {
    unmarked += std::ranges::count_if(object.entries, IsForBackfill);
    if (std::ranges::all_of(object.entries, IsForBackfill)) continue;
    std::erase_if(objects.emplace_back(object).entries, IsForBackfill);
  }
  std::vector<Cause> causes = FoldMachines(std::move(objects));
  std::ranges::stable_sort(causes, {}, [](const Cause& cause) {
    return std::ranges::min(cause.object.entries | std::views::transform(RankOf));
  });
  Printout text = StepsAsText(causes, unmarked);
  if (!causes.empty()) text.Line("");
  for (const auto& [object, machines] : causes) {
    text += FindingsAsText(object, colour);
    if (machines.empty()) continue;
    text.Line("  The same holds for {} of {} set: {}.", Count(machines.size(), "Machine"),
              object.set_name.empty() ? "this" : "its", FirstFew(machines, kMostNames));
  }
  return text;
}

}  // namespace clustermark
