#include "leaks/cloud.h"
#include <fmt/ranges.h>
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"
#include "leaks/clouds/gcp/gcp.h"

namespace clustermark {

std::string Listing::Command() const {
  return fmt::format("{} > {}.json",
                     fmt::join(program.arguments | std::views::transform(ShellWord), " "), name);
}

std::span<const Cloud* const> Clouds() {
  static const Aws kAws;
  static const Gcp kGcp;
  static const std::array<const Cloud*, 2> kClouds = {&kAws, &kGcp};
  return kClouds;
}

const Cloud* FindCloud(std::string_view platform) {
  const auto found = std::ranges::find(Clouds(), platform, &Cloud::platform);
  return found == Clouds().end() ? nullptr : *found;
}

std::string CommandsOf(const Cloud& cloud, const Cluster& cluster, std::string_view group) {
  std::vector<std::string> commands;
  for (const Listing& listing : cloud.Listings(cluster)) {
    if (listing.group == group) commands.push_back("`" + listing.Command() + "`");
  }
  return fmt::to_string(fmt::join(commands, ", "));
}

std::string_view CcoctlName(const Cluster& cluster) {
  if (!cluster.destroy.cluster_name.empty()) return cluster.destroy.cluster_name;
  return std::string_view(cluster.id).substr(0, cluster.id.rfind('-'));
}

std::string BalancerName(std::string_view service_uid) {
  if (service_uid.empty()) return "";
  std::string name = fmt::format("a{}", service_uid);
  std::erase(name, '-');
  return name.substr(0, 32);
}

}  // namespace clustermark
