// Which cluster a Google Cloud resource is of, and where that cluster would have its instances.
#include "base/text.h"
#include "leaks/clouds/gcp/gcp.h"
#include "model/names.h"

namespace clustermark {
namespace {

using OwnerByName = std::unordered_map<std::string, Footprint*>;

void AttributeByLabel(std::size_t index, const CloudResource& resource, Owners& owners) {
  if (!resource.tags) return;
  for (const auto& [key, value] : *resource.tags) {
    const std::optional<Claim> claim = ClaimOf({key, value});
    if (claim && IsOneOf(claim->mark, {kMarkPrefix, kGcpClusterApiMark}))
      owners.Assign(index, owners.Define(claim->owner));
  }
}

Footprint* FindByName(const CloudResource& resource, const Owners& owners,
                      const OwnerByName& by_hash) {
  for (const std::string_view name :
       {std::string_view(resource.name), resource.Detail("displayName")}) {
    if (Footprint* const owner = owners.FindByPrefix(name)) return owner;
  }
  for (const std::string_view tag : resource.Details("target")) {
    if (Footprint* const owner = owners.FindByPrefix(tag)) return owner;
  }
  const auto by_controller = [&](std::string_view name) -> Footprint* {
    if (!name.starts_with("k8s-")) return nullptr;
    const std::size_t start = name.starts_with("k8s-ig--") ? 8 : 4;
    const auto found = by_hash.find(std::string(name.substr(start, 16)));
    return found == by_hash.end() ? nullptr : found->second;
  };
  // A balancer's backend is a cluster's if all its members are.
  std::set<Footprint*> of_members;
  for (std::string_view member : resource.Details("member")) {
    member.remove_prefix(member.find('/') + 1);
    Footprint* const owner = owners.FindByPrefix(member);
    of_members.insert(owner ? owner : by_controller(member));
  }
  if (of_members.size() == 1 && !gcp::BalancerNameIn(resource.name).empty())
    return *of_members.begin();
  return by_controller(resource.name);
}

}  // namespace

void Gcp::Attribute(std::span<const CloudResource> resources, Owners& owners) const {
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    AttributeByLabel(index, resource, owners);
    owners.Guess(IdInName(resource.name));
    for (const std::string_view tag : resource.Details("target")) owners.Guess(IdInName(tag));
  }
  OwnerByName by_hash;
  for (Footprint& known : owners.footprints())
    by_hash[gcp::ControllerHash(known.cluster.id)] = &known;
  OwnerByName by_balancer;
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (!owners.Of(index).empty() || resource.Detail("visibility") == "public") continue;
    Footprint* const owner = FindByName(resource, owners, by_hash);
    owners.Assign(index, owner);
    if (const auto balancer = gcp::BalancerNameIn(resource.name); owner && !balancer.empty())
      by_balancer.emplace(balancer, owner);
  }
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (!owners.Of(index).empty()) continue;
    const auto found = by_balancer.find(std::string(gcp::BalancerNameIn(resource.name)));
    if (found != by_balancer.end()) owners.Assign(index, found->second);
  }
}

void Gcp::Locate(Footprint& footprint, const Inventory& inventory) const {
  auto& settings = footprint.cluster.destroy.settings;
  bool shows_home = settings.contains("projectID") || footprint.resources.empty();
  std::string_view zone;
  for (const std::size_t index : footprint.resources) {
    const CloudResource& resource = inventory.resources[index];
    shows_home = shows_home || !IsOneOf(resource.type, {"firewalls", "managedZones"});
    if (!resource.project.empty()) settings.emplace("projectID", resource.project);
    if (!resource.Detail("regional").empty()) settings.emplace("region", resource.place);
    if (resource.id.contains("zones/")) zone = resource.place;
  }
  if (!zone.empty()) settings.emplace("region", zone.substr(0, zone.rfind('-')));
  const std::string_view project = footprint.cluster.destroy.Setting("projectID");
  if (!project.empty() && !inventory.places.contains(project) && !inventory.places.contains(""))
    footprint.elsewhere = fmt::format("no listing shows the instances of its project, {}", project);
  if (!shows_home) {
    footprint.elsewhere =
        "it has only firewalls or zones here, as has a cluster of another project that shares this "
        "one's network";
  }
}

// It has no privateZoneDomain, by which destroy would take the zone of a later cluster of the same
// name.
Result<JsonTree> Gcp::MetadataSection(const Cluster& cluster) const {
  if (!KnowsPlace(cluster)) return Fail("no listing shows its project; give --project");
  if (cluster.destroy.Setting("region").empty())
    return Fail("no listing shows its region; give --region");
  JsonTree section;
  for (const std::string_view key :
       {"region", "projectID", "networkProjectID", "firewallRulesManagement"}) {
    if (const auto value = cluster.destroy.Setting(key); !value.empty()) section[key] = value;
  }
  return section;
}

}  // namespace clustermark
