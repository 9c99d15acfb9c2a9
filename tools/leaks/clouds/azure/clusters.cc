// Which cluster an Azure resource is of, and where that cluster would have its machines.
#include "base/text.h"
#include "leaks/clouds/azure/azure.h"
#include "model/names.h"

namespace clustermark {

std::vector<std::pair<std::string_view, std::string_view>> azure::OwnedTags(
    const CloudResource& resource) {
  constexpr std::array kPrefixes = {kAzureMark, kAzureMachineMark, kAzureClusterApiMark};
  std::vector<std::pair<std::string_view, std::string_view>> owned;
  if (!resource.tags) return owned;
  for (const auto& [key, value] : *resource.tags) {
    for (const std::string_view prefix : kPrefixes) {
      if (value == kOwned && key.starts_with(prefix))
        owned.emplace_back(key, std::string_view(key).substr(prefix.size()));
    }
  }
  return owned;
}

std::string_view azure::OwnerOfGroup(const CloudResource& group) {
  for (const auto& [key, owner] : OwnedTags(group)) {
    if (key.starts_with(kAzureMark)) return owner;
  }
  const std::string_view id = IdInName(group.project);
  return std::string_view(group.project).substr(id.size()) == "-rg" ? id : "";
}

void Azure::Attribute(std::span<const CloudResource> resources, Owners& owners) const {
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (resource.type == azure::kGroup) owners.Guess(azure::OwnerOfGroup(resource));
    for (const std::string_view id : azure::OwnedTags(resource) | std::views::values)
      owners.Assign(index, owners.Define(id));
  }
  // In destroy's own order: the group that metadata.json names, the tagged one, the default.
  std::unordered_multimap<std::string, Footprint*> by_group;
  for (const CloudResource& resource : resources) {
    if (resource.type != azure::kGroup) continue;
    for (const auto& [key, id] : azure::OwnedTags(resource)) {
      if (Footprint* const owner = owners.Find(id); owner && key.starts_with(kAzureMark))
        owner->cluster.destroy.settings.emplace("resourceGroupName", resource.name);
    }
  }
  for (Footprint& known : owners.footprints()) {
    std::string& group = known.cluster.destroy.settings["resourceGroupName"];
    if (group.empty()) group = known.cluster.id + "-rg";
    by_group.emplace(Lowercase(group), &known);
  }
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    for (auto [next, end] = by_group.equal_range(resource.project); next != end; ++next)
      owners.Assign(index, next->second);
    owners.Assign(index, owners.Find(resource.TagValue("k8s-azure-cluster-name").value_or("")));
    if (owners.Of(index).empty()) owners.Assign(index, owners.Find(IdInName(resource.name)));
  }
}

void Azure::Locate(Footprint& footprint, const Inventory& inventory) const {
  DestroyMetadata& destroy = footprint.cluster.destroy;
  const std::string group = Lowercase(destroy.Setting("resourceGroupName"));
  bool group_may_exist = !inventory.listings.contains("groups");
  for (const std::size_t index : footprint.resources) {
    const CloudResource& resource = inventory.resources[index];
    group_may_exist = group_may_exist || resource.type == azure::kGroup;
    if (!resource.place.empty() && resource.place != "global")
      destroy.settings.emplace("region", resource.place);
    if (resource.type == azure::kGroup && !resource.Detail("manager").empty())
      footprint.other_kind = "a service such as ARO manages its resource group";
  }
  if (!inventory.is_collected && inventory.places.size() == 1 &&
      !inventory.places.contains(group) && group_may_exist) {
    footprint.elsewhere = fmt::format(
        "the listings are all of the resource group {}, and its machines would be in another",
        Quote(*inventory.places.begin()));
  }
}

Result<JsonTree> Azure::MetadataSection(const Cluster& cluster) const {
  const std::string_view region = cluster.destroy.Setting("region");
  JsonTree section = {{"cloudName", "AzurePublicCloud"}};
  if (region.starts_with("usgov") || region.starts_with("usdod"))
    section["cloudName"] = "AzureUSGovernmentCloud";
  if (region.starts_with("china")) section["cloudName"] = "AzureChinaCloud";
  for (const std::string_view key : {"cloudName", "armEndpoint", "region", "resourceGroupName"}) {
    if (const auto value = cluster.destroy.Setting(key); !value.empty()) section[key] = value;
  }
  return section;
}

}  // namespace clustermark
