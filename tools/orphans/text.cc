// The search for orphans, for people.
#include "leaks/tally.h"
#include "orphans/formats.h"

namespace clustermark {
namespace {

std::string AgeOf(const FoundCluster& found, Time now) {
  return found.created ? FormatAge(now - *found.created) : "unknown";
}

Printout Overview(const Orphans& orphans, Time now) {
  std::size_t width = 2;
  std::array<std::size_t, 3> counts{};
  for (const FoundCluster& found : orphans.clusters) {
    width = std::max(width, found.cluster.id.size());
    ++counts.at(std::to_underlying(found.state));
  }
  Printout text;
  const auto row = [&](std::string_view id, std::string_view state, std::string_view age,
                       std::string_view storage, std::string_view resources) {
    text.Line("{:{}}  {:8}  {:>7}  {:>9}  {}", id, width, state, age, storage, resources);
  };
  if (!orphans.clusters.empty()) row("ID", "STATE", "AGE", "STORAGE", "RESOURCES");
  for (const FoundCluster& found : orphans.clusters) {
    row(found.cluster.id, ToString(found.state), AgeOf(found, now),
        fmt::format("{:.0f} GiB", found.gibibytes), TallyOf(found.resources).Kinds());
    if (found.state == State::kUnsure) text.Line("  {}", found.reason);
  }
  if (!orphans.clusters.empty()) text.Line("");
  text.Line("{} orphaned, {} unsure, {} live; {} with no cluster's id", counts[0], counts[1],
            counts[2], Count(orphans.unowned, "resource"));
  if (counts[0] > 0)
    text.Line(
        "Add --id ID to see an orphan's resources, and -o metadata to get its metadata.json.");
  return text;
}

void AddSection(std::string_view title, const std::vector<ResourceFate>& resources,
                const SecondDestroy& destroy, Printout& text) {
  if (resources.empty()) return;
  text.Line("").Line("{} {}", title, TallyOf(resources).ToString());
  for (const ResourceFate& resource : resources) {
    const bool is_named = !resource.name.empty() && !resource.id.ends_with(resource.name);
    text.Line("  {} {}{}: {}", resource.kind, resource.id,
              is_named ? fmt::format(" ({})", resource.name) : "", resource.reason);
    if (const auto remedy = destroy.remedies.find(resource.id); remedy != destroy.remedies.end())
      text.Line("    {}", remedy->second);
  }
}

Printout Leftovers(const FoundCluster& found, const SecondDestroy& destroy, const Report& report,
                   Time now) {
  Printout text;
  if (found.resources.empty()) {
    return text.Line("Nothing {} carries the id {}.",
                     report.errors.empty() ? "in these listings" : "that could be judged",
                     found.cluster.id);
  }
  text.Line("{} is {}: {}.", found.cluster.id, ToString(found.state), found.reason);
  if (found.created) text.Line("Its oldest resource is {} old.", AgeOf(found, now));
  if (!found.created && found.state == State::kOrphaned)
    text.Line("No listing gives its age, so make sure that no install is under way.");
  const auto with = [&](Fate fate) {
    return found.resources |
           std::views::filter([fate](const ResourceFate& each) { return each.fate == fate; }) |
           std::ranges::to<std::vector>();
  };
  const std::vector<ResourceFate> blocking = with(Fate::kBlocks);
  AddSection("Destroy would fail on", blocking, destroy, text);
  AddSection(blocking.empty() ? "Destroy would delete" : "Once that is cleared, it would delete",
             with(Fate::kDeleted), destroy, text);
  AddSection("You would have to delete by hand", with(Fate::kSurvives), destroy, text);
  AddSection("As collateral, destroy would delete", destroy.collateral, destroy, text);
  if (!destroy.harm.empty()) text.Line("").Line("Do not run destroy: {}.", destroy.harm);
  return text;
}

}  // namespace

Printout OrphansAsText(const Orphans& orphans, Time now) {
  return orphans.destroy
             ? Leftovers(orphans.clusters.front(), *orphans.destroy, orphans.report, now)
             : Overview(orphans, now);
}

}  // namespace clustermark
