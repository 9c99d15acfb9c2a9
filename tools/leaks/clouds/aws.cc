// The shapes of `aws ec2`, `elb` and `elbv2` describe calls.
#include <algorithm>
#include "base/text.h"
#include "leaks/inventory.h"

namespace clustermark {
namespace {

using enum CloudKind;

// `us-east-1` from `us-east-1a`, or from the local zone `us-east-1-bos-1a`.
std::string RegionOfZone(std::string_view zone) {
  constexpr std::string_view kDigits = "0123456789";
  return std::string(zone.substr(0, zone.find_first_not_of(kDigits, zone.find_first_of(kDigits))));
}

std::string RegionOfArn(std::string_view arn) {
  const std::vector<std::string_view> parts = Split(arn, ':');
  return parts.size() > 3 ? std::string(parts[3]) : "";
}

CloudResource::Tags TagsOf(Json item) {
  CloudResource::Tags tags;
  for (const Json tag : item["Tags"].Items())
    tags.emplace_back(tag["Key"].Text(), tag["Value"].Text());
  return tags;
}

Attachment AttachmentTo(CloudKind kind, Json id, Json is_deleted_with_instance = {}) {
  return {{kind, std::string(id.Text())}, is_deleted_with_instance.IsTrue()};
}

CloudResource Tagged(CloudKind kind, Json item, std::string_view id_key, std::string region) {
  const std::string id(item[id_key].Text());
  CloudResource resource{
      .kind = kind, .id = id, .reference = {kind, id}, .region = std::move(region)};
  for (const auto& [key, value] : resource.tags.emplace(TagsOf(item))) {
    if (key == "Name") resource.name = value;
  }
  return resource;
}

CloudResource Instance(Json item) {
  CloudResource instance = Tagged(kInstance, item, "InstanceId",
                                  RegionOfZone(item["Placement"]["AvailabilityZone"].Text()));
  for (const Json device : item["BlockDeviceMappings"].Items()) {
    const Json volume = device["Ebs"];
    instance.attachments.push_back(
        AttachmentTo(kVolume, volume["VolumeId"], volume["DeleteOnTermination"]));
  }
  std::vector<Json> groups(std::from_range, item["SecurityGroups"].Items());
  for (const Json interface : item["NetworkInterfaces"].Items()) {
    groups.append_range(interface["Groups"].Items());
  }
  for (const Json group : groups) {
    instance.attachments.push_back(AttachmentTo(kSecurityGroup, group["GroupId"]));
  }
  return instance;
}

CloudResource Volume(Json item) {
  CloudResource volume =
      Tagged(kVolume, item, "VolumeId", RegionOfZone(item["AvailabilityZone"].Text()));
  for (const Json to : item["Attachments"].Items()) {
    volume.attached_to.push_back(
        AttachmentTo(kInstance, to["InstanceId"], to["DeleteOnTermination"]));
  }
  return volume;
}

CloudResource SecurityGroup(Json item) {
  CloudResource group =
      Tagged(kSecurityGroup, item, "GroupId", RegionOfArn(item["SecurityGroupArn"].Text()));
  if (item["GroupName"].IsString()) group.name = item["GroupName"].Text();
  return group;
}

CloudResource Balancer(Json item) {
  const std::string_view arn = item["LoadBalancerArn"].Text();
  const std::string name(item["LoadBalancerName"].Text());
  const std::vector<std::string> zones = item["AvailabilityZones"].Strings();
  CloudResource balancer{.kind = arn.empty() ? kClassicBalancer : kBalancer,
                         .id = arn.empty() ? name : std::string(arn),
                         .name = name,
                         .reference = {kBalancer, Lowercase(item["DNSName"].Text())},
                         .region = RegionOfArn(arn)};
  if (arn.empty() && !zones.empty()) balancer.region = RegionOfZone(zones.front());
  for (const Json group : item["SecurityGroups"].Items()) {
    balancer.attachments.push_back(AttachmentTo(kSecurityGroup, group));
  }
  return balancer;
}

bool IsBeingDeleted(Json item) {
  const Json state = item["State"];
  return std::ranges::contains(std::array{"shutting-down", "terminated", "deleting", "deleted"},
                               state.IsString() ? state.Text() : state["Name"].Text());
}

struct Listing {
  std::string_view list;
  std::string_view items;
  CloudResource (*read)(Json);
};

constexpr auto kListings = std::to_array<Listing>({
    {"Reservations", "*.Instances.*", Instance},
    {"Volumes", "*", Volume},
    {"SecurityGroups", "*", SecurityGroup},
    {"LoadBalancerDescriptions", "*", Balancer},
    {"LoadBalancers", "*", Balancer},
});

}  // namespace

bool ReadAwsListing(const ScannedDocument& scanned, Inventory& inventory) {
  const Field root{scanned.document.root(), {}};
  bool is_listing = root.value["TagDescriptions"].IsArray();
  for (const Json entry : root.value["TagDescriptions"].Items()) {
    const Json id = entry[entry["ResourceArn"].IsString() ? "ResourceArn" : "LoadBalancerName"];
    inventory.balancer_tags[std::string(id.Text())] = TagsOf(entry);
  }
  for (const auto& [list, items, read] : kListings) {
    is_listing = is_listing || root.value[list].IsArray();
    std::vector<Field> selected;
    root[list].Select(items, [&](const Field& item) { selected.push_back(item); });
    for (const Field& item : selected) {
      CloudResource resource = read(item.value);
      if (resource.id.empty() || resource.reference.key.empty()) return false;
      if (IsBeingDeleted(item.value)) {
        ++scanned.report.skipped;
        continue;
      }
      resource.platform = "AWS";
      resource.file = scanned.file;
      resource.position = scanned.document.Locate(item.path);
      inventory.resources.push_back(std::move(resource));
    }
  }
  for (const std::string_view key : {"NextToken", "NextMarker"}) {
    if (!is_listing || root.value[key].Text().empty()) continue;
    scanned.AddError(root[key].path,
                     "this is one page of a longer listing; list without --max-items");
  }
  return is_listing;
}

}  // namespace clustermark
