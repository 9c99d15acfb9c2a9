#include "orphans/orphans.h"
#include <fmt/ranges.h>
#include "base/text.h"
#include "orphans/second_destroy.h"
#include "orphans/state.h"
#include "system/threads.h"

namespace clustermark {
namespace {

// Enough to recognise a mistake, and few enough for a line.
constexpr std::size_t kMostNamed = 5;

void NoteCoverage(const Account& account, const Question& question, const Cluster& place,
                  Report& report) {
  std::vector<std::string> missing = MissingListings(account.cloud, account.inventory, place);
  if (!missing.empty()) {
    report.unchecked.push_back(
        {.message = fmt::format("not listed, so not searched: {}; --collect lists them all",
                                fmt::join(missing, ", "))});
  }
  auto live = question.live;
  for (const Footprint& footprint : account.owners.footprints()) {
    if (!footprint.resources.empty()) live.erase(Lowercase(footprint.cluster.id));
  }
  const std::vector<std::string> unseen(std::from_range, live | std::views::transform(Quote));
  if (!unseen.empty()) {
    report.notes.push_back(
        {.message =
             fmt::format("given as live, but on no resource here: {}; an id is the cluster's "
                         "name and a suffix",
                         FirstFew(unseen, kMostNamed))});
  }
}

void NoteUnseenMarks(const Account& account, const Cluster& place, Report& report) {
  // Only the clouds' models know which kinds need a listing of their marks.
  const std::span<const CloudResource> resources = account.inventory.resources;
  if (std::ranges::all_of(resources, [](const auto& each) { return each.tags.has_value(); }))
    return;
  Cluster nobody = place;
  nobody.id = "ID";
  const std::vector<Assessment> assessments = account.cloud.Assess(account.graph, nobody);
  std::map<std::string_view, std::vector<std::string>> by_doubt;
  for (const auto& [resource, assessment] : std::views::zip(resources, assessments)) {
    if (!resource.tags && !assessment.doubt.empty())
      by_doubt[assessment.doubt].push_back(resource.Describe());
  }
  for (const auto& [doubt, names] : by_doubt) {
    report.unchecked.push_back({.message = fmt::format("cannot tell the cluster of {}: {}",
                                                       FirstFew(names, kMostNamed), doubt)});
  }
}

// Finding no orphan, or no leftover, promises that the instances were seen.
void RequireInstances(const Account& account, const Cluster& place, std::string_view cause,
                      Report& report) {
  if (cause.empty() || !report.errors.empty()) return;
  const std::string_view listing = account.cloud.traits().instances;
  report.errors.push_back(
      {.message = fmt::format("{}, so no cluster can be called gone; use --collect, or run {}",
                              cause, CommandsOf(account.cloud, place, listing))});
}

}  // namespace

Orphans FindOrphans(Listings& listings, const Question& question) {
  Orphans orphans{.cloud = listings.cloud, .report = std::move(listings.report)};
  Report& report = orphans.report;
  Cluster place = question.cluster;
  place.destroy.settings.insert_range(listings.collected.destroy.settings);
  CompleteInventory(listings, place, report);
  const Account account(listings, place);
  const std::deque<Footprint>& footprints = account.owners.footprints();
  if (const std::string lower = Lowercase(place.id);
      lower != place.id && account.owners.Find(lower))
    report.errors.push_back(
        {.message = fmt::format("the listings spell that id {}", Quote(lower))});
  const std::string unknown_instances = WhyInstancesAreUnknown(account, report);
  const Footprint* const asked = account.owners.Find(question.cluster.id);

  std::vector<FoundCluster> all(footprints.size());
  ParallelFor(all.size(), std::thread::hardware_concurrency(), [&](std::size_t i) {
    all[i] = Judge(footprints[i], account, question, unknown_instances);
    if (!asked) all[i].resources = FatesOf(footprints[i], account);
  });
  if (asked) {
    FoundCluster& found = orphans.clusters.emplace_back(
        *std::ranges::find_if(all, [&](const auto& each) { return each.cluster.id == place.id; }));
    orphans.destroy = PlayDestroy(*asked, account, all, found, report);
    if (found.resources.empty()) RequireInstances(account, place, unknown_instances, report);
    if (found.resources.empty() && !asked->elsewhere.empty() && report.errors.empty())
      report.errors.push_back({.message = asked->elsewhere});
  } else {
    RequireInstances(account, place, unknown_instances, report);
    NoteUnseenMarks(account, place, report);
    std::erase_if(all, [](const FoundCluster& found) { return found.resources.empty(); });
    std::ranges::sort(all, [](const FoundCluster& one, const FoundCluster& other) {
      return std::forward_as_tuple(other.gibibytes, other.resources.size(), one.cluster.id) <
             std::forward_as_tuple(one.gibibytes, one.resources.size(), other.cluster.id);
    });
    orphans.clusters = std::move(all);
  }
  for (std::size_t i = 0; i < account.inventory.resources.size(); ++i)
    orphans.unowned += account.owners.Of(i).empty() ? 1 : 0;
  NoteCoverage(account, question, place, report);
  return orphans;
}

}  // namespace clustermark
