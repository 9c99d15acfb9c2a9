// Which cluster an OpenStack resource is of.
#include "base/text.h"
#include "leaks/clouds/openstack/openstack.h"

namespace clustermark {

std::string_view openstack::MarkOf(const CloudResource& resource) {
  if (resource.type == kBalancer || resource.kind == "ServerGroup") return {};
  return IsOneOf(resource.kind, {"Volume", "Snapshot"}) ? kCsiMark : kOpenStackMark;
}

std::string_view openstack::ControllersCluster(const CloudResource& resource) {
  constexpr std::string_view kFrom = " from cluster ";
  constexpr std::string_view kService = "kube_service_";
  const std::string_view description = resource.Detail("description");
  if (description.contains(kServiceDescription) && description.contains(kFrom))
    return description.substr(description.rfind(kFrom) + kFrom.size());
  if (resource.type != kBalancer || !resource.name.starts_with(kService)) return {};
  const std::string_view rest = std::string_view(resource.name).substr(kService.size());
  return rest.substr(0, rest.find('_'));
}

void OpenStack::Attribute(std::span<const CloudResource> resources, Owners& owners) const {
  const auto goes_by_name = [](const CloudResource& resource) {
    return IsOneOf(resource.kind, {"Volume", "ServerGroup"});
  };
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (goes_by_name(resource)) owners.Guess(IdInName(resource.name));
    owners.Assign(index, owners.Define(openstack::ControllersCluster(resource)));
    if (!resource.tags) continue;
    for (const auto& [key, value] : *resource.tags) {
      if (IsOneOf(key, {kOpenStackMark, openstack::kCsiMark}))
        owners.Assign(index, owners.Define(value));
    }
  }
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    Footprint* const owner = owners.FindByPrefix(resource.name);
    if (owner && owners.Of(index).empty() &&
        (goes_by_name(resource) || HasInstallersName(resource.name, owner->cluster.id)))
      owners.Assign(index, owner);
    if (resource.type != openstack::kBalancer) continue;
    for (const std::string_view word : Split(resource.Detail("description"), ' '))
      owners.Assign(index, owners.FindByPrefix(word.substr(0, word.find_first_of(",.:;)"))));
  }
}

void OpenStack::Locate(Footprint& footprint, const Inventory& inventory) const {
  // Only OpenShift sets this mark.
  const auto is_openshifts = [&](std::size_t index) {
    return inventory.resources[index].TagValue(kOpenStackMark).has_value();
  };
  if (std::ranges::none_of(footprint.resources, is_openshifts)) DoubtUnusualId(footprint);
}

// With no cloud's name, destroy takes the login from the environment, as `openstack` does.
Result<JsonTree> OpenStack::MetadataSection(const Cluster& cluster) const {
  return JsonTree{{"cloud", cluster.destroy.Setting("cloud")},
                  {"identifier", {{kOpenStackMark, cluster.id}}}};
}

}  // namespace clustermark
