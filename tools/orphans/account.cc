#include "orphans/account.h"
#include <regex>

namespace clustermark {
namespace {

// An instance that has lost its mark still keeps its cluster alive.
void AttributeInstances(std::span<const CloudResource> resources, Owners& owners) {
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (!resource.is_instance || !owners.Of(index).empty()) continue;
    owners.Assign(index, owners.FindByPrefix(resource.name));
    for (const std::string_view role : resource.Details("role"))
      owners.Assign(index, owners.FindByPrefix(role));
  }
}

// A part, such as a root volume, often has no mark of its own.
void AttributeParts(const Graph& graph, Owners& owners) {
  std::vector<std::size_t> pending(std::from_range, std::views::iota(0UZ, graph.nodes().size()));
  while (!pending.empty()) {
    const std::size_t whole = pending.back();
    pending.pop_back();
    if (owners.Of(whole).empty()) continue;
    for (const auto& [part, effects] : graph.nodes()[whole].edges) {
      if ((effects & kHasPart) == 0 || !owners.Of(part).empty()) continue;
      for (Footprint* const owner : owners.Of(whole)) owners.Assign(part, owner);
      pending.push_back(part);
    }
  }
}

bool IsNumberedMaster(const CloudResource& instance) {
  static const std::regex kName("(master|control-?plane)-?[0-9]", std::regex::icase);
  return std::regex_search(instance.name, kName);
}

}  // namespace

Account::Account(const Listings& listings, const Cluster& given)
    : cloud(*listings.cloud),
      inventory(listings.inventory),
      graph(cloud, Cluster(), inventory.resources, {}),
      owners(inventory.resources.size()),
      holders(inventory.resources.size()) {
  for (const auto& [index, node] : std::views::enumerate(graph.nodes())) {
    if (!node.whole && inventory.resources[index].kind == "Lock") locks.push_back(index);
    for (const auto& [to, effects] : node.edges) {
      if ((effects & kHolds) != 0) holders[to].push_back(index);
    }
  }
  for (const auto& [metadata, file] : listings.metadata) {
    if (Footprint* const known = owners.Define(metadata.id))
      known->cluster.destroy = metadata.destroy;
  }
  owners.Guess(given.id);
  cloud.Attribute(inventory.resources, owners);
  AttributeInstances(inventory.resources, owners);
  AttributeParts(graph, owners);
  for (const auto& [index, resource] : std::views::enumerate(inventory.resources)) {
    if (cloud.traits().has_unmarked_nodes && resource.is_instance && owners.Of(index).empty() &&
        IsNumberedMaster(resource))
      unowned_masters.emplace(resource.project, &resource);
  }
  for (Footprint& footprint : owners.footprints()) {
    std::ranges::sort(footprint.resources);
    footprint.cluster.platform = cloud.platform();
    // Its resources show its place better than the flags do.
    auto& settings = footprint.cluster.destroy.settings;
    if (footprint.resources.empty()) settings.insert_range(given.destroy.settings);
    cloud.Locate(footprint, inventory);
    settings.insert_range(given.destroy.settings);
  }
}

}  // namespace clustermark
