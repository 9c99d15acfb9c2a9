#include "fix/cautions.h"
#include <fmt/ranges.h>
#include "base/text.h"

namespace clustermark {
namespace {

constexpr std::string_view kControlPlane = "ControlPlaneMachineSet";

bool MakesMachines(std::string_view kind) {
  return IsOneOf(kind, {"Machine", "MachineSet", "MachineDeployment", kControlPlane});
}

}  // namespace

SetNames NamesOfSets(const Repository& repository, std::span<const CheckedFile> files) {
  SetNames names;
  for (const auto& [index, file] : std::views::enumerate(files)) {
    // No set is renamed in a cluster with no old id.
    if (repository.OldIdsOf(index).known().empty()) continue;
    for (const Judged& object : file.report.judged) {
      if (!object.is_checked || !MakesMachines(object.kind)) continue;
      names.try_emplace({repository.PolicyOf(index).cluster.id, object.kind, object.name},
                        object.file);
    }
  }
  return names;
}

std::vector<Change> ChangesBetween(const Report& before, const Report& after,
                                   const OldIds& old_ids) {
  // A repair moves no line.
  std::set<std::pair<std::uint32_t, std::string_view>> left;
  for (const Judged& object : after.judged) {
    for (const Entry& entry : object.entries)
      left.emplace(entry.position.line, entry.finding.field.Pointer());
  }
  std::vector<Change> changes;
  for (const Judged& object : before.judged) {
    if (!MakesMachines(object.kind) && object.kind != "patch") continue;
    Change change{{object.file}, object.kind, object.name};
    for (const Entry& entry : object.entries) {
      const std::string& field = entry.finding.field.Pointer();
      if (left.contains({entry.position.line, field})) continue;
      const bool renames = field == "/metadata/name";
      const bool selects = field.starts_with("/spec/selector") || field == "/spec/clusterName";
      if (renames)
        change.new_name =
            object.name.empty() ? "another name" : old_ids.Replace(object.name, false);
      change.changes_selector = change.changes_selector || selects;
      if (change.place.position.line == 0 && (renames || selects || object.kind == kControlPlane))
        change.place.position = entry.position;
    }
    if (change.place.position.line != 0) changes.push_back(std::move(change));
  }
  return changes;
}

Diagnostic CautionFor(const Change& change, const std::string& id, const SetNames& sets) {
  Diagnostic caution = change.place;
  if (change.kind == kControlPlane) {
    caution.message =
        "this changes the ControlPlaneMachineSet. Applied to a cluster, it replaces every master "
        "that differs from it, so compare it with the live one first";
    return caution;
  }
  const std::string object = change.name.empty() ? "a set" : change.kind + " " + change.name;
  std::vector<std::string> deeds;
  if (!change.new_name.empty())
    deeds.push_back(fmt::format("renames {} to {}", object, change.new_name));
  if (change.changes_selector)
    deeds.push_back(deeds.empty() ? "changes the selector of " + object : "changes its selector");
  caution.message = fmt::format(
      "this {}, so a live one cannot be updated{}. Let the new one's Machines run before you "
      "delete or prune the old",
      fmt::join(deeds, " and "), change.new_name.empty() ? ", and this one needs a new name" : "");
  if (const auto same = sets.find({id, change.kind, change.new_name}); same != sets.end())
    caution.message +=
        fmt::format(". {} has one of that name already; keep only one", same->second);
  return caution;
}

std::optional<Diagnostic> CautionForName(std::string_view old_id, std::string_view id) {
  if (!HasInstallerShape(old_id) || (HasInstallerShape(id) && NameIn(id) == NameIn(old_id)))
    return std::nullopt;
  return Diagnostic{.message = fmt::format("{} has another name than {}. If its files are another "
                                           "cluster's, leave them out with --exclude",
                                           Quote(old_id), Quote(id))};
}

}  // namespace clustermark
