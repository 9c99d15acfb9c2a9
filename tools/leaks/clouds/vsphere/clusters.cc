// Which cluster a vSphere object is of.
#include "leaks/clouds/vsphere/vsphere.h"

namespace clustermark {

std::vector<std::string_view> vsphere::OwnersOf(const CloudResource& resource) {
  if (resource.type == "Tag") return {resource.name};
  std::vector<std::string_view> ids;
  if (!resource.tags) return ids;
  for (const auto& [key, value] : *resource.tags) {
    const std::string_view id = resource.type == "Volume" ? value : key;
    if (!id.empty()) ids.push_back(id);
  }
  return ids;
}

void VSphere::Attribute(std::span<const CloudResource> resources, Owners& owners) const {
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    for (const std::string_view id : vsphere::OwnersOf(resource))
      owners.Assign(index, owners.Define(id));
    if (resource.type == "VirtualMachine") owners.Guess(IdInName(resource.name));
  }
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    Footprint* const owner = owners.FindByPrefix(resource.name);
    if (owner && owners.Of(index).empty() &&
        (resource.name == owner->cluster.id || HasInstallersName(resource.name, owner->cluster.id)))
      owners.Assign(index, owner);
  }
}

void VSphere::Locate(Footprint& footprint, const Inventory& inventory) const {
  const auto is_volume = [&](std::size_t index) {
    return inventory.resources[index].type == "Volume";
  };
  if (std::ranges::all_of(footprint.resources, is_volume)) DoubtUnusualId(footprint);
}

Result<JsonTree> VSphere::MetadataSection(const Cluster& cluster) const {
  return JsonTree{{"vCenter", cluster.destroy.Setting("vCenter")},
                  {"username", ""},
                  {"password", ""},
                  {"terraform_platform", "vsphere"}};
}

}  // namespace clustermark
