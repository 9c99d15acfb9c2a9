// The calls of `aws` that list an account, and how their outputs add up.
#include <filesystem>
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"

namespace clustermark {
namespace {

using enum CloudResource::Entry;
constexpr std::string_view kTagged = "ResourceTagMappingList";

std::string_view RootKey(const aws::Kind& kind) {
  return kind.items.substr(0, kind.items.find('.'));
}

Listing Call(std::string_view name, std::string_view arguments, std::string_view region) {
  Listing listing{name, name, {{"aws"}, {"AWS_PAGER=", "AWS_CLI_AUTO_PROMPT=off"}}};
  if (name.starts_with("elb") || name == "target-groups") listing.group = "balancers";
  if (name == "access-points") listing.group = "file-systems";
  if (name.starts_with("tagged")) listing.group = "tagged";
  std::vector<std::string>& words = listing.program.arguments;
  words.append_range(Words(arguments));
  if (!region.empty()) words.insert(words.end(), {"--region", std::string(region)});
  words.insert(words.end(), {"--output", "json"});
  return listing;
}

// What `describe-tags` and `describe-instance-attribute` add to a resource of another listing.
bool ReadSupplements(Json root, Inventory& inventory) {
  for (const Json entry : root["TagDescriptions"].Items()) {
    CloudResource resource = entry["ResourceArn"].IsString()
                                 ? aws::FromArn(entry["ResourceArn"].Text())
                                 : aws::FromItem(*aws::FindKind(aws::kBalancer), entry);
    resource.tags = aws::TagsOf(entry["Tags"]);
    resource.entry = kSupplement;
    inventory.resources.push_back(std::move(resource));
  }
  const Json protection = root["DisableApiTermination"];
  if (protection.IsObject()) {
    inventory.resources.push_back(
        {.type = "ec2:instance",
         .id = std::string(root["InstanceId"].Text()),
         .details = {{"protection", protection["Value"].IsTrue() ? "on" : "off"}},
         .entry = kSupplement});
  }
  return root["TagDescriptions"].IsArray() || protection.IsObject();
}

// The listing that would describe it, were it not deleted. Empty if only the tagging API knows it.
std::string_view DescribedBy(const CloudResource& resource) {
  if (resource.type == aws::kBalancer)
    return resource.Detail("variant") == "classic" ? "elb" : "elbv2";
  const aws::Kind* const kind = aws::FindKind(resource.type);
  return kind ? kind->listing : "";
}

// A bucket's ARN names no region, but the tagging API lists it among the resources of its own.
void PlaceBuckets(std::span<CloudResource> tagged, const std::filesystem::path& file) {
  const auto placed = std::ranges::find_if_not(tagged, &std::string::empty, &CloudResource::place);
  if (placed == tagged.end() && file.filename().native().contains("global")) return;
  for (CloudResource& resource : tagged) {
    if (resource.type == "s3") resource.Note("region", placed == tagged.end() ? "" : placed->place);
  }
}

// The regions that the describe calls were made in, which their output does not say.
class DescribedRegions {
 public:
  DescribedRegions(const Inventory& inventory, std::string_view given) {
    std::set<std::string, std::less<>> tagged;
    for (const CloudResource& resource : inventory.resources) {
      if (resource.place.empty()) continue;
      (resource.entry == kFull ? all_ : tagged).insert(resource.place);
      if (resource.entry == kFull) by_listing_[DescribedBy(resource)].insert(resource.place);
    }
    // Destroy's second region is listed only by the tagging API.
    if (tagged.size() > 1 || inventory.listings.count("tagged") > 1)
      std::erase_if(tagged, [](const auto& region) { return region == aws::GlobalRegion(region); });
    if (all_.empty() && !given.empty()) all_.emplace(given);
    if (all_.empty() && tagged.size() == 1) all_ = tagged;
  }

  const std::set<std::string, std::less<>>& Of(std::string_view listing) const {
    static const std::set<std::string, std::less<>> kNone;
    const auto found = by_listing_.find(listing);
    if (found != by_listing_.end()) return found->second;
    return all_.size() == 1 ? all_ : kNone;
  }

 private:
  std::set<std::string, std::less<>> all_;
  std::map<std::string_view, std::set<std::string, std::less<>>> by_listing_;
};

}  // namespace

std::string_view aws::GlobalRegion(std::string_view region) {
  if (region.starts_with("cn-")) return "cn-northwest-1";
  if (region.starts_with("us-gov-")) return "us-gov-west-1";
  return region.starts_with("us-iso") || region.starts_with("eusc-") ? region : "us-east-1";
}

std::vector<Listing> Aws::Listings(const Cluster& cluster) const {
  const std::string_view region = cluster.destroy.Setting("region");
  constexpr std::string_view kTagging = "resourcegroupstaggingapi get-resources";
  std::vector<Listing> listings = {Call("tagged", kTagging, region)};
  if (region != aws::GlobalRegion(region))
    listings.push_back(Call("tagged-global", kTagging, aws::GlobalRegion(region)));
  for (const aws::Kind& kind : aws::Kinds()) {
    if (!kind.listing.empty() && listings.back().name != kind.listing)
      listings.push_back(Call(kind.listing, kind.arguments, region));
  }
  return listings;
}

bool Aws::Recognizes(std::string_view head) const {
  const auto has_key = [&](std::string_view key) {
    return !key.empty() && head.contains(fmt::format("\"{}\":", key));
  };
  return has_key(kTagged) || has_key("TagDescriptions") || has_key("DisableApiTermination") ||
         std::ranges::any_of(aws::Kinds(), has_key, RootKey);
}

bool Aws::Read(const ScannedDocument& scanned, Inventory& inventory) const {
  const Field root{scanned.document.root(), {}};
  bool is_listing = ReadSupplements(root.value, inventory);
  bool is_whole = true;
  const auto add = [&](const Field& item, CloudResource resource) {
    is_whole = is_whole && !resource.id.empty();
    if (!resource.id.empty()) inventory.Add(std::move(resource), scanned, item.path);
  };
  for (const aws::Kind& kind : aws::Kinds()) {
    if (kind.items.empty() || !root.value[RootKey(kind)].IsArray()) continue;
    is_listing = true;
    inventory.listings.emplace(kind.listing);
    inventory.resources.reserve(std::ranges::distance(root.value[RootKey(kind)].Items()));
    root.Select(kind.items, [&](const Field& item) { add(item, aws::FromItem(kind, item.value)); });
  }
  root.Select("RoleDetailList.*.InstanceProfileList.*", [&](const Field& item) {
    add(item, aws::FromItem(*aws::FindKind("iam:instance-profile"), item.value));
  });
  if (root.value[kTagged].IsArray()) {
    is_listing = true;
    inventory.listings.emplace("tagged");
  }
  const std::size_t first_tagged = inventory.resources.size();
  for (const Field& item : root[kTagged].Items()) {
    CloudResource resource = aws::FromArn(item.value["ResourceARN"].Text());
    resource.tags = aws::TagsOf(item.value["Tags"]);
    resource.entry = kBrief;
    add(item, std::move(resource));
  }
  PlaceBuckets(std::span(inventory.resources).subspan(first_tagged), scanned.file);
  for (const std::string_view key :
       {"NextToken", "NextMarker", "PaginationToken", "ContinuationToken"}) {
    if (is_listing && !root.value[key].Text().empty())
      scanned.AddError(
          root[key].path,
          "this is one page of a longer listing; list without --max-items or --no-paginate");
  }
  if (is_listing && root.value["IsTruncated"].IsTrue())
    scanned.AddError({}, "this is one page of a longer listing; list without --no-paginate");
  return is_listing && is_whole;
}

void Aws::Complete(Inventory& inventory, const Cluster& cluster) const {
  const std::string_view region = cluster.destroy.Setting("region");
  auto& listings = inventory.listings;
  const bool has_tags = listings.contains("tagged");
  const DescribedRegions described(inventory, region);
  inventory.places = described.Of("instances");
  const auto is_global_region = [](std::string_view one) { return one == aws::GlobalRegion(one); };
  if (listings.count("tagged") > 1 ||
      (has_tags &&
       (is_global_region(region) || std::ranges::any_of(inventory.places, is_global_region))))
    listings.emplace("tagged-global");
  for (CloudResource& resource : inventory.resources) {
    const bool is_global =
        resource.type.starts_with("route53:") || resource.type.starts_with("iam:");
    // The tagging API leaves out what was never tagged, and still lists what was deleted.
    if (!resource.tags && listings.contains(is_global ? "tagged-global" : "tagged"))
      resource.tags.emplace();
    if (resource.entry == kBrief && listings.contains(DescribedBy(resource)) &&
        (resource.place.empty() || described.Of(DescribedBy(resource)).contains(resource.place)))
      resource.is_gone = true;
    resource.is_instance = resource.type == "ec2:instance";
    if (resource.entry == kBrief && resource.name == resource.id)
      resource.name = resource.TagValue("Name").value_or(resource.id);
    for (Link& link : resource.links) {
      // A VPC that the tagging API does not list has no mark, which is all that matters of it.
      if (link.listing == "vpcs" && has_tags) link.listing = "";
    }
    // A balancer's target groups survive it, and only their own listing shows them.
    if (resource.Detail("variant") == "network" && !listings.contains("target-groups"))
      resource.links.push_back({{"the target groups of " + resource.name}, 0, 0, "balancers"});
  }
}

}  // namespace clustermark
