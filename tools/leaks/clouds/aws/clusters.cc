// Which cluster an AWS resource is of, and where that cluster would have its instances.
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr std::string_view kEks = "it shows signs of EKS, which uses the same tag";
constexpr std::string_view kKops = "it shows signs of kOps, which uses the same tag";
constexpr std::string_view kHosted =
    "it shows signs of a hosted control plane, which needs no instance here";

// Empty unless the tag says that a cluster owns or made the resource.
std::string_view IdInTag(const CloudResource& resource, const Tag& tag) {
  for (const std::string_view prefix : {kAwsMark, kAwsClusterApiMark}) {
    // Destroy misses a mistyped `Owned`, which is how a resource comes to be left.
    if (tag.key.starts_with(prefix) && Lowercase(Trim(tag.value)) == kOwned)
      return tag.key.substr(prefix.size());
  }
  const bool holds_id =
      IsOneOf(tag.key, {kAwsLegacyMark, "elbv2.k8s.aws/cluster", "ebs.csi.aws.com/cluster-name"});
  return holds_id && resource.TagValue(fmt::format("{}{}", kAwsMark, tag.value)) != "shared"
             ? tag.value
             : "";
}

// Destroy also matches the cluster's UUID, which nothing but a shared resource ties to its id.
void AttributeByUuid(std::span<const CloudResource> resources, Owners& owners) {
  std::map<std::string_view, std::set<Footprint*>> by_uuid;
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    const std::string_view uuid = resource.TagValue(kOpenStackMark).value_or("");
    if (!uuid.empty()) by_uuid[uuid].insert_range(owners.Of(index));
  }
  for (Footprint& known : owners.footprints()) {
    if (!known.cluster.destroy.uuid.empty()) by_uuid[known.cluster.destroy.uuid].insert(&known);
  }
  for (auto& [uuid, found] : by_uuid) {
    if (found.size() == 1 && (*found.begin())->cluster.destroy.uuid.empty())
      (*found.begin())->cluster.destroy.uuid = uuid;
    if (!found.empty()) continue;
    Footprint* const unknown = owners.Define(uuid);
    unknown->cluster.destroy.uuid = uuid;
    unknown->other_kind =
        "this is a cluster's UUID, which may be that of any id here; a metadata.json among the "
        "listings says which";
    found.insert(unknown);
  }
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    const std::string_view uuid = resource.TagValue(kOpenStackMark).value_or("");
    if (uuid.empty()) continue;
    for (Footprint* const owner : by_uuid[uuid]) {
      if (owners.Of(index).empty() || owner->cluster.destroy.uuid == uuid)
        owners.Assign(index, owner);
    }
  }
}

void NoteOtherKinds(std::size_t index, const CloudResource& resource, Owners& owners) {
  const auto note = [](Footprint* owner, std::string_view sign) {
    if (owner) owner->other_kind = sign;
  };
  std::string_view sign;
  if (resource.type == "eks:cluster") note(owners.Find(resource.name), kEks);
  if (resource.name.starts_with("eks-cluster-sg-")) sign = kEks;
  if (resource.name.ends_with(".hypershift.local.")) sign = kHosted;
  if (resource.name.ends_with("-default-sg")) sign = kHosted;
  if (resource.tags) {
    for (const auto& [key, value] : *resource.tags) {
      if (key.starts_with("aws:eks:") || key.starts_with("eks:") || key.contains("eksctl.")) {
        sign = kEks;
        if (key.ends_with("cluster-name")) note(owners.Find(value), kEks);
      }
      if (key.starts_with("kops.k8s.io/") || key.starts_with("k8s.io/etcd/") ||
          key.starts_with("k8s.io/role/"))
        sign = kKops;
    }
  }
  if (sign.empty()) return;
  for (Footprint* const owner : owners.Of(index)) note(owner, sign);
}

// The installer makes no id with a dot or a capital.
void DoubtById(Footprint& footprint, const Inventory& inventory) {
  if (!footprint.other_kind.empty()) return;
  const std::string& id = footprint.cluster.id;
  const auto is_the_drivers = [&](std::size_t index) {
    return inventory.resources[index].TagValue("ebs.csi.aws.com/cluster").has_value();
  };
  if (id.contains('.')) {
    footprint.other_kind = kKops;
  } else if (id != Lowercase(id)) {
    footprint.other_kind = kEks;
  } else if (std::ranges::all_of(footprint.resources, is_the_drivers)) {
    DoubtUnusualId(footprint);
  }
}

}  // namespace

void Aws::Attribute(std::span<const CloudResource> resources, Owners& owners) const {
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    if (!aws::IdOfProfile(resource).empty()) owners.Guess(IdInName(resource.name));
    if (!resource.tags) continue;
    for (const auto& [key, value] : *resource.tags)
      owners.Assign(index, owners.Define(IdInTag(resource, {key, value})));
  }
  AttributeByUuid(resources, owners);
  for (const auto& [index, resource] : std::views::enumerate(resources)) {
    owners.Assign(index, owners.Find(aws::IdOfProfile(resource)));
    if (resource.type == "s3" && owners.Of(index).empty() && resource.tags == CloudResource::Tags())
      owners.Assign(index,
                    owners.Find(resource.name.substr(0, resource.name.find("-image-registry"))));
    if (resource.is_instance && resource.tags) {
      // A node needs the key, whatever its value.
      for (const std::string_view key : *resource.tags | std::views::keys) {
        if (key.starts_with(kAwsMark))
          owners.Assign(index, owners.Find(key.substr(kAwsMark.size())));
      }
    }
    NoteOtherKinds(index, resource, owners);
  }
}

void Aws::Locate(Footprint& footprint, const Inventory& inventory) const {
  Cluster& cluster = footprint.cluster;
  DoubtById(footprint, inventory);

  std::set<std::string_view> homes;
  std::set<std::string_view> copies;
  bool has_global = false;
  for (const std::size_t index : footprint.resources) {
    const CloudResource& resource = inventory.resources[index];
    has_global = has_global || resource.place.empty();
    // People copy these to other regions, with their tags.
    auto& places = IsOneOf(resource.kind, {"Snapshot", "Image"}) ? copies : homes;
    if (!resource.place.empty()) places.insert(resource.place);
    if (const auto used = resource.Detail("used in"); !used.empty()) homes.insert(used);
    // What a describe call lists without a zone is in that call's region.
    const bool is_described = resource.place.empty() && resource.type != "s3" &&
                              !resource.type.starts_with("iam:") &&
                              !resource.type.starts_with("route53:");
    const auto is_listed = [&](std::string_view region) {
      return region.empty() || inventory.places.contains(region);
    };
    if (is_described || std::ranges::any_of(resource.Details("region"), is_listed))
      places.insert("");
  }
  if (const auto own = cluster.destroy.Setting("region"); !own.empty()) homes.insert(own);
  if (homes.empty() && has_global) {
    footprint.elsewhere =
        "it has only resources that every region lists, so it may run in a region that was not "
        "listed";
  }
  for (const std::string_view region : homes.empty() ? copies : homes) {
    if (region.empty()) continue;
    if (!inventory.places.contains(region))
      footprint.elsewhere = fmt::format("no listing shows the instances of its region, {}", region);
    // Destroy searches the global region in any case.
    std::string& setting = cluster.destroy.settings["region"];
    if (setting.empty() || setting == aws::GlobalRegion(region)) setting = region;
  }
  if (inventory.places.size() == 1)
    cluster.destroy.settings.emplace("region", *inventory.places.begin());
}

// It has no clusterDomain, with which destroy would delete the records of a later cluster of the
// same name from a shared zone.
Result<JsonTree> Aws::MetadataSection(const Cluster& cluster) const {
  if (!KnowsPlace(cluster)) return Fail("no listing shows its region; give --region");
  JsonTree section = {{"region", cluster.destroy.Setting("region")}};
  for (const DestroyMetadata::Tags& filter : aws::IdentifiersOf(cluster)) {
    // An empty filter would match the whole account.
    if (!filter.empty()) section["identifier"].push_back(std::map(filter.begin(), filter.end()));
  }
  return section;
}

}  // namespace clustermark
