#include "leaks/cloud.h"
#include <fmt/ranges.h>
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"
#include "leaks/clouds/azure/azure.h"
#include "leaks/clouds/gcp/gcp.h"
#include "leaks/clouds/openstack/openstack.h"
#include "leaks/clouds/vsphere/vsphere.h"

namespace clustermark {

std::string Listing::Command() const {
  return fmt::format("{} {} {}.json",
                     fmt::join(program.arguments | std::views::transform(ShellWord), " "),
                     each ? ShellWord(each->placeholder) + " >>" : ">", name);
}

void Inventory::Add(CloudResource resource, const ScannedDocument& scanned, const FieldPath& at) {
  if (keeps_positions) {
    resource.file = scanned.file;
    resource.position = scanned.document.Locate(at);
  }
  resources.push_back(std::move(resource));
}

Result<std::string> Cloud::Accept(const Listing& /*listing*/, ProgramOutput output) const {
  if (output.status != 0 || Trim(output.out).empty()) return std::unexpected(output.Failure());
  return std::move(output.out);
}

std::span<const Cloud* const> Clouds() {
  static const Aws kAws;
  static const Azure kAzure;
  static const Gcp kGcp;
  static const OpenStack kOpenStack;
  static const VSphere kVSphere;
  static const std::vector<const Cloud*> kClouds = {
      &kAws, &kAzure, &kGcp, &kOpenStack, &kVSphere,
  };
  return kClouds;
}

const Cloud* FindCloud(std::string_view platform) {
  const auto found = std::ranges::find(Clouds(), platform, &Cloud::platform);
  return found == Clouds().end() ? nullptr : *found;
}

std::unexpected<std::string> FailUnread(std::string_view platform) {
  return Fail(
      "listings of {} are not read; `clustermark leaks` without any says what destroy matches "
      "there",
      platform);
}

std::string CommandsOf(const Cloud& cloud, const Cluster& cluster, std::string_view group) {
  std::vector<std::string> commands;
  for (const Listing& listing : cloud.Listings(cluster)) {
    if (listing.group == group) commands.push_back("`" + listing.Command() + "`");
  }
  return fmt::to_string(fmt::join(commands, ", "));
}

std::vector<std::string> MissingListings(const Cloud& cloud, const Inventory& inventory,
                                         const Cluster& cluster) {
  std::vector<std::string> missing;
  const bool doubts_empty = cloud.traits().hides_failures && !inventory.is_collected;
  for (const Listing& listing : cloud.Listings(cluster)) {
    const std::size_t doubted = doubts_empty ? inventory.empty_listings.count(listing.name) : 0;
    if (listing.IsCollected() && inventory.listings.count(listing.name) == doubted)
      missing.emplace_back(listing.name);
  }
  return missing;
}

std::vector<std::string> Words(std::string_view command) {
  return Split(command, ' ') | std::ranges::to<std::vector<std::string>>();
}

std::string_view ClusterName(const Cluster& cluster) {
  if (!cluster.destroy.cluster_name.empty()) return cluster.destroy.cluster_name;
  return std::string_view(cluster.id).substr(0, cluster.id.rfind('-'));
}

std::string_view CcoctlName(const Cluster& cluster) {
  const std::string_view name = cluster.destroy.Setting("ccoctlName");
  return name.empty() ? ClusterName(cluster) : name;
}

std::string BalancerName(std::string_view service_uid) {
  if (service_uid.empty()) return "";
  std::string name = fmt::format("a{}", service_uid);
  std::erase(name, '-');
  return name.substr(0, 32);
}

std::vector<Field> ItemsOrSelf(const Field& listing) {
  std::vector<Field> items;
  for (Field item : listing.Items()) items.push_back(std::move(item));
  if (!listing.value.IsArray()) items.push_back(listing);
  return items;
}

}  // namespace clustermark
