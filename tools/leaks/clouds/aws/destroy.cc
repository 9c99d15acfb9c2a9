// What the installer's AWS destroyer matches, and what it then fails on.
#include "base/text.h"
#include "leaks/clouds/aws/aws.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr std::string_view kCcoctlMark = "openshift.io/cloud-credential-operator/";
constexpr auto kVpcTenants = std::to_array<std::string_view>(
    {"instances", "network-interfaces", "security-groups", "elb", "elbv2", "route-tables"});

std::optional<Obstacle> ObstacleTo(const CloudResource& resource) {
  const std::string_view variant = resource.Detail("variant");
  const bool is_known = aws::FindKind(resource.type) || resource.type == "ec2:security-group-rule";
  if (!is_known || variant == "application" || variant == "gateway") {
    return Obstacle{fmt::format("destroy cannot delete {}",
                                is_known ? fmt::format("{} balancers outside its own VPC", variant)
                                         : "this kind"),
                    "Delete it before destroy, or take its mark off.", true};
  }
  if (resource.Detail("protection") == "on")
    return Obstacle{
        "it has termination protection",
        "Turn that off with `aws ec2 modify-instance-attribute --no-disable-api-termination`."};
  if (const auto tenant = resource.Detail("tenant"); !tenant.empty()) {
    return Obstacle{
        fmt::format("it is in use by something that destroy does not delete ({})", tenant),
        "Before destroy, delete what uses it, or move that to another VPC."};
  }
  if (!resource.Detail("public").empty())
    return Obstacle{"destroy deletes only private zones", "Take its mark off.", true};
  return std::nullopt;
}

std::string_view BackupToolOf(const CloudResource& resource) {
  // A volume that was restored has these tags too.
  if (!IsOneOf(resource.kind, {"Image", "Snapshot"})) return "";
  if (resource.TagValue("velero.io/backup")) return "Velero";
  return resource.TagValue("aws:dlm:lifecycle-policy-id") ? "Data Lifecycle Manager" : "";
}

std::string_view UnseenOf(const CloudResource& resource) {
  if (resource.type == "ec2:instance" && resource.Detail("protection").empty())
    return "termination protection";
  if (resource.type == "s3") return "a bucket's object versions";
  if (resource.type == "ec2:security-group-rule") return "whether a marked rule's group survives";
  return resource.type == aws::kBalancer && resource.Detail("variant") != "classic"
             ? "a balancer's deletion protection"
             : "";
}

class Destroyer {
 public:
  Destroyer(const Aws& cloud, const Cluster& cluster)
      : cluster_(cluster),
        mark_key_(cloud.MarkKey(cluster)),
        region_(cluster.destroy.Setting("region")),
        identifiers_(aws::IdentifiersOf(cluster)),
        unknown_tags_("the tags are in no listing; add the output of " +
                      CommandsOf(cloud, cluster, "tagged")) {}

  Assessment Assess(const CloudResource& resource) const {
    Assessment result{.reason = "it has no mark that destroy matches",
                      .obstacle = ObstacleTo(resource),
                      .can_be_marked = true,
                      .unseen = UnseenOf(resource)};
    if (resource.type == "ec2:vpc") result.tenant_listings = kVpcTenants;
    ReadName(resource, result);
    result.ownership.backup_tool = BackupToolOf(resource);
    if (resource.tags) {
      for (const auto& [key, value] : *resource.tags) ReadTag({key, value}, result);
      MatchTags(resource, result);
    } else if (resource.type != "iam:instance-profile") {
      result.reason = "its tags are in no listing";
      result.doubt = unknown_tags_;
    }
    if (aws::IdOfProfile(resource) == cluster_.id) {
      result.is_matched = true;
      result.reason = "it has the name of one of the installer's profiles";
    }
    if (resource.type == "ec2:subnet" && result.is_matched &&
        (result.ownership.shared || result.ownership.shared_by_another)) {
      result.obstacle = {
          "a cluster marks this owned subnet as shared, so destroy refuses to start",
          "Destroy the clusters that share it first, or take the shared mark off if it is stale."};
    }
    if (const std::string cause = WhySkipped(resource, result); !cause.empty()) {
      if (result.is_matched || !IsInRegion(resource)) result.reason = cause;
      result.is_matched = result.can_be_marked = false;
    }
    return result;
  }

 private:
  bool IsInRegion(const CloudResource& resource) const {
    return region_.empty() || resource.place.empty() || resource.place == region_;
  }

  void ReadName(const CloudResource& resource, Assessment& result) const {
    Ownership& ownership = result.ownership;
    const bool is_default = !resource.Detail("default").empty();
    ownership.has_known_name =
        is_default || (IsOneOf(resource.type, {aws::kBalancer, aws::kGroup})
                           ? aws::IsInstallersName(resource.name, cluster_.id)
                           : resource.name.starts_with(prefix_));
    ownership.is_infrastructure =
        is_default ||
        IsOneOf(resource.kind, {"Vpc", "Subnet", "RouteTable", "NatGateway", "VpcEndpoint"});
    if (resource.type == "s3" && resource.name.starts_with(prefix_ + "image-registry"))
      ownership.hint = "the name of the cluster's registry";
  }

  void ReadTag(const Tag& tag, Assessment& result) const {
    Ownership& ownership = result.ownership;
    const auto& [key, value] = tag;
    if (value == "shared" && key.starts_with(kAwsMark))
      (key == mark_key_ ? ownership.shared : ownership.shared_by_another) = true;
    if (key == mark_key_ && value != "shared")
      ownership.hint = "the cluster's key with a value that is not exactly owned";
    if (key == "elbv2.k8s.aws/cluster" && value == cluster_.id)
      ownership.hint = "the balancer controller's tag for this cluster";
    if (key.starts_with(kCcoctlMark) && value == kOwned) {
      const std::string_view name = key.substr(kCcoctlMark.size());
      result.reason = "ccoctl made it, and only `ccoctl aws delete` removes it";
      if (name == CcoctlName(cluster_) || name == cluster_.id)
        result.ccoctl = fmt::format("ccoctl aws delete --name {} --region {}", ShellWord(name),
                                    region_.empty() ? "REGION" : ShellWord(region_));
    }
    if (key == kOpenStackMark && cluster_.destroy.uuid.empty() &&
        cluster_.destroy.identifiers.empty()) {
      result.doubt =
          "destroy matches the tag openshiftClusterID with the cluster's UUID; add the "
          "ClusterVersion or metadata.json to the files";
    }
    const std::optional<Claim> claim = ClaimOf(tag);
    if (!claim || !IsOneOf(claim->mark, {kAwsMark, kAwsClusterApiMark, kAwsLegacyMark})) return;
    if (claim->owner != cluster_.id) {
      ownership.foreign.emplace_back(key, claim->owner);
      result.reason = fmt::format("it is marked as cluster {}'s", claim->owner);
    } else if (claim->mark == kAwsLegacyMark) {
      ownership.hint = "the cluster's legacy tag";
      result.reason = "destroy does not match the legacy tag";
    } else {
      ownership.hint = "a mark that metadata.json does not list";
    }
  }

  void MatchTags(const CloudResource& resource, Assessment& result) const {
    for (const DestroyMetadata::Tags& filter : identifiers_) {
      if (filter.empty() || !std::ranges::all_of(filter, [&](const auto& tag) {
            return resource.TagValue(tag.first) == tag.second;
          }))
        continue;
      const auto& [key, value] = filter.front();
      if (!result.is_matched) result.reason = fmt::format("it has the tag {}={}", key, value);
      result.is_matched = result.ownership.marked = true;
      result.ownership.hint = {};
      result.marks.push_back(key);
    }
    if (!result.is_matched && result.ownership.shared) result.reason = "it is marked shared";
    if (resource.type == "route53:hostedzone" && (result.is_matched || result.ownership.shared)) {
      result.reason +=
          "; destroy deletes the cluster's records in it, and the public ones of the same names";
    }
  }

  // Empty unless destroy would pass it over, marked or not.
  std::string WhySkipped(const CloudResource& resource, Assessment& result) const {
    if (resource.TagValue("aws:backup:source-resource") &&
        IsOneOf(resource.kind, {"Image", "Snapshot"}))
      return "it is AWS Backup's, and destroy skips those";
    if (!resource.Detail("default").empty())
      return "it is its VPC's default, and goes only with that";
    if (IsInRegion(resource)) return "";
    if (resource.place != aws::GlobalRegion(region_))
      return fmt::format("it is in region {}, where destroy does not look", Quote(resource.place));
    // Destroy finds these, but asks its own region to delete them. For most kinds it takes the
    // answer "not found" for success.
    const std::string cause = fmt::format(
        "it is in region {}, where destroy finds it but cannot delete it", Quote(resource.place));
    const bool is_retried = IsOneOf(resource.kind, {"Vpc", "InternetGateway", "TargetGroup"}) ||
                            resource.Detail("variant") == "network";
    if (is_retried)
      result.obstacle = {cause, "Delete it before destroy, or take its mark off.", true};
    return result.obstacle ? "" : cause;
  }

  const Cluster& cluster_;
  const std::string prefix_ = cluster_.id + "-";
  std::string mark_key_;
  std::string_view region_;
  std::vector<DestroyMetadata::Tags> identifiers_;
  std::string unknown_tags_;
};

void NoteCrowdedGroups(const Graph& graph, const Graph::Node& instance,
                       std::span<Assessment> results) {
  const std::set<std::size_t> groups = graph.Linked(instance, aws::kGroup);
  if (groups.size() < 2) return;
  for (const std::size_t group : groups) {
    results[group].mark_risk =
        "But the cloud controller stops syncing classic balancers when two of an instance's "
        "groups have that key; if another has it, exempt this one instead.";
  }
}

}  // namespace

std::vector<DestroyMetadata::Tags> aws::IdentifiersOf(const Cluster& cluster) {
  if (!cluster.destroy.identifiers.empty()) return cluster.destroy.identifiers;
  std::vector<DestroyMetadata::Tags> identifiers = {
      {{std::string(kAwsMark) + cluster.id, "owned"}},
      {{std::string(kAwsClusterApiMark) + cluster.id, "owned"}}};
  if (!cluster.destroy.uuid.empty())
    identifiers.push_back({{std::string(kOpenStackMark), cluster.destroy.uuid}});
  return identifiers;
}

bool aws::IsInstallersName(std::string_view name, std::string_view id) {
  return name.starts_with(id) &&
         IsOneOf(name.substr(id.size()), {"-apiserver-lb", "-controlplane", "-ext", "-int", "-lb",
                                          "-master-sg", "-node", "-worker-sg"});
}

std::string_view aws::IdOfProfile(const CloudResource& resource) {
  if (resource.type != "iam:instance-profile") return {};
  const std::string_view name = resource.name;
  for (const std::string_view end : {"-master-profile", "-worker-profile", "-bootstrap-profile"}) {
    if (name.ends_with(end)) return name.substr(0, name.size() - end.size());
  }
  return {};
}

std::vector<Assessment> Aws::Assess(const Graph& graph, const Cluster& cluster) const {
  const Destroyer destroyer(*this, cluster);
  std::vector<Assessment> results;
  results.reserve(graph.resources().size());
  for (const CloudResource& resource : graph.resources())
    results.push_back(destroyer.Assess(resource));
  for (const auto& [resource, node, result] :
       std::views::zip(graph.resources(), graph.nodes(), results)) {
    if (resource.type == "ec2:natgateway" && result.is_matched) {
      for (const std::size_t address : graph.Linked(node, "ec2:elastic-ip"))
        results[address].ownership.hint = kNatOnly;
    }
    if (resource.is_instance && node.dependency) NoteCrowdedGroups(graph, node, results);
    if (const auto gateway = resource.Detail("vpn gateway"); !gateway.empty()) {
      for (const std::size_t vpc : graph.Linked(node, "ec2:vpc")) {
        results[vpc].obstacle = {
            fmt::format("the VPN gateway {} is attached to it, which destroy does not undo",
                        gateway),
            "Before destroy, detach that with `aws ec2 detach-vpn-gateway`."};
      }
    }
  }
  return results;
}

}  // namespace clustermark
