#include "orphans/second_destroy.h"
#include <unordered_set>
#include "base/text.h"
#include "leaks/forecast.h"
#include "leaks/leaks.h"

namespace clustermark {
namespace {

// The cluster's resources come first. Then what goes along with them, and what holds any of those.
std::vector<std::size_t> Surroundings(const Footprint& footprint, const Account& account) {
  std::vector<std::size_t> found = footprint.resources;
  std::unordered_set<std::size_t> seen(found.begin(), found.end());
  const auto add = [&](std::size_t index) {
    if (seen.insert(index).second) found.push_back(index);
  };
  // NOLINTBEGIN(modernize-loop-convert): these loops add to what they walk.
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto& [to, effects] : account.graph.nodes()[found[next]].edges) {
      if ((effects & (kContains | kHasPart)) != 0) add(to);
    }
  }
  for (std::size_t next = 0, doomed = found.size(); next < doomed; ++next)
    std::ranges::for_each(account.holders[found[next]], add);
  // NOLINTEND(modernize-loop-convert)
  std::ranges::for_each(account.locks, add);
  return found;
}

// `others` are the clusters that may be running.
std::string HarmOf(const Forecast& forecast, const Account& account,
                   const std::map<std::string_view, State>& others) {
  const std::span<const CloudResource> resources = forecast.graph.resources();
  std::map<std::string_view, const CloudResource*> doomed_zones;
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (forecast.predictions[index].fate == Fate::kSurvives) continue;
    if (const auto domain = resource.Detail("domain"); !domain.empty())
      doomed_zones[domain] = &resource;
    for (const Footprint* const owner : account.owners.Of(index)) {
      const auto other = others.find(owner->cluster.id);
      if (other != others.end() && (resource.is_instance || other->second == State::kLive))
        return fmt::format("it would delete {} of cluster {}", resource.Describe(),
                           Quote(owner->cluster.id));
    }
  }
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    const auto twin = doomed_zones.find(resource.Detail("domain"));
    const auto is_other = [&](const Footprint* owner) {
      return others.contains(owner->cluster.id);
    };
    if (twin == doomed_zones.end() || twin->second == &resource ||
        std::ranges::none_of(account.owners.Of(index), is_other))
      continue;
    return fmt::format(
        "with its private zone it would delete the public records under {}, which a later cluster "
        "now uses. Delete {} yourself first",
        twin->first, twin->second->Describe());
  }
  return "";
}

}  // namespace

std::vector<ResourceFate> FatesOf(const Footprint& footprint, const Account& account) {
  const std::vector<CloudResource> near(
      std::from_range, Surroundings(footprint, account) | std::views::transform([&](std::size_t i) {
                         return account.inventory.resources[i];
                       }));
  const Forecast forecast(account.cloud, footprint.cluster, near, {});
  return {std::from_range,
          std::views::iota(0UZ, footprint.resources.size()) |
              std::views::transform(std::bind_front(&Forecast::FateOf, &forecast))};
}

SecondDestroy PlayDestroy(const Footprint& footprint, const Account& account,
                          std::span<const FoundCluster> all, FoundCluster& asked, Report& report) {
  const Forecast forecast(account.cloud, footprint.cluster, account.inventory.resources, {});
  Report judged;
  JudgeForecast(forecast, Usage(), Policy{.cluster = footprint.cluster}, judged);
  std::map<std::string_view, State> others;
  bool has_namesake = false;
  for (const FoundCluster& other : all) {
    if (other.state == State::kOrphaned || other.cluster.id == footprint.cluster.id) continue;
    others.emplace(other.cluster.id, other.state);
    has_namesake = has_namesake || ClusterName(other.cluster) == ClusterName(footprint.cluster);
  }
  SecondDestroy destroy{.harm = HarmOf(forecast, account, others)};
  for (const auto& [index, each] : std::views::enumerate(std::exchange(judged.judged, {}))) {
    const Assessment& assessment = forecast.assessments[index];
    const bool is_own = std::ranges::binary_search(footprint.resources, index) ||
                        (assessment.ownership.marked && account.owners.Of(index).empty());
    const Fate fate = forecast.predictions[index].fate;
    if (is_own) asked.resources.push_back(forecast.FateOf(index));
    if (is_own && fate == Fate::kBlocks) {
      destroy.remedies[asked.resources.back().id] =
          RemedyFor(index, forecast.graph, forecast.assessments, forecast.predictions);
    }
    for (const Footprint* const owner : account.owners.Of(index)) {
      if (!is_own || fate == Fate::kSurvives || !others.contains(owner->cluster.id)) continue;
      destroy.collateral.push_back(forecast.FateOf(index));
      destroy.collateral.back().reason =
          fmt::format("it also carries the id {}, whose cluster may run", Quote(owner->cluster.id));
    }
    for (const Entry& entry : each.entries) {
      if (entry.finding.rule != "collateral") continue;
      destroy.collateral.push_back(forecast.FateOf(index));
      destroy.collateral.back().reason = "it " + entry.finding.problem;
    }
  }
  report.Append(std::move(judged));
  if (!has_namesake && (asked.state == State::kOrphaned || asked.resources.empty())) {
    for (const std::string& command : forecast.CcoctlCommands())
      report.notes.push_back({.message = CcoctlAdvice(command)});
  }
  return destroy;
}

}  // namespace clustermark
