// What the installer's Google Cloud destroyer matches, and what it then fails on.
#include <unordered_set>
#include "base/text.h"
#include "leaks/clouds/gcp/gcp.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr auto kNetworkTenants = std::to_array<std::string_view>(
    {"instances", "forwarding-rules", "firewalls", "subnetworks", "routers", "routes"});

class Destroyer {
 public:
  Destroyer(const Graph& graph, const Cluster& cluster) : cluster_(cluster) {
    const std::span<const CloudResource> resources = graph.resources();
    for (const auto& [resource, node] : std::views::zip(resources, graph.nodes())) {
      if (resource.is_instance && !OwnedLabels(resource).empty())
        labelled_instances_.insert(resource.keys.front());
      const auto targets_cluster = [&](const std::string& tag) { return tag.contains(cluster.id); };
      if (std::ranges::any_of(resource.Details("target"), targets_cluster))
        firewalled_.insert(gcp::BalancerNameIn(resource.name));
      if (node.dependency) continue;
      for (const auto& [key, owner] : ForeignLabels(resource)) neighbours_.insert(owner);
    }
    for (const CloudResource& resource : resources) {
      if (IsServiceBackend(resource) && OutOfScope(resource).empty())
        balancers_.insert(resource.name);
    }
  }

  Assessment Assess(const CloudResource& resource) const {
    Assessment result{.ownership = OwnershipOf(resource)};
    const std::string_view type = resource.type;
    const bool goes_by_label = IsOneOf(type, {"instances", "disks", "filestores"}) ||
                               resource.Detail("visibility") == "private";
    result.reason = MatchByName(resource);
    if (result.reason.empty() && goes_by_label) {
      result.marks = OwnedLabels(resource);
      if (!result.marks.empty())
        result.reason = fmt::format("it has the label {}=owned", result.marks.front());
    }
    result.is_matched = !result.reason.empty();
    result.can_be_marked = goes_by_label;
    if (!result.is_matched) result.reason = WhyUnmatched(resource, goes_by_label);
    if (const std::string cause = WhySkipped(resource); !cause.empty()) {
      result.reason = cause;
      result.is_matched = result.can_be_marked = false;
    }
    if (!result.is_matched && IsSuppliedZone(resource)) {
      result.loss = "every record in it, and the public ones of the same names";
      result.reason = fmt::format("it was supplied, yet destroy deletes {}", result.loss);
    }
    if (!resource.Detail("protection").empty())
      result.obstacle = {"it has deletion protection",
                         "Turn its deletion protection off before destroy."};
    if (ServesOthersToo(resource)) result.rescue = "take the cluster's tags out of its targets";
    if (type == "networks") result.tenant_listings = kNetworkTenants;
    if (type == "buckets") result.unseen = "holds on a bucket's objects";
    const std::string_view name = CcoctlName(cluster_);
    if (!result.is_matched &&
        ((type == "buckets" && resource.name == fmt::format("{}-oidc", name)) ||
         resource.Detail("displayName").starts_with(fmt::format("{}-openshift-", name)))) {
      result.reason = "ccoctl made it, and only `ccoctl gcp delete` removes it";
      result.ccoctl =
          fmt::format("ccoctl gcp delete --name {} --project {} --credentials-requests-dir DIR",
                      ShellWord(name),
                      Setting("projectID").empty() ? "PROJECT" : ShellWord(Setting("projectID")));
    }
    return result;
  }

 private:
  std::string_view Setting(std::string_view key) const { return cluster_.destroy.Setting(key); }

  std::vector<std::string> OwnedLabels(const CloudResource& resource) const {
    std::vector<std::string> keys;
    if (resource.TagValue(mark_key_) == kOwned) keys.push_back(mark_key_);
    if (resource.TagValue(cluster_api_key_) == kOwned &&
        IsOneOf(resource.type, {"instances", "disks"}))
      keys.push_back(cluster_api_key_);
    return keys;
  }

  std::vector<std::pair<std::string_view, std::string_view>> ForeignLabels(
      const CloudResource& resource) const {
    std::vector<std::pair<std::string_view, std::string_view>> foreign;
    if (!resource.tags) return foreign;
    for (const auto& [key, value] : *resource.tags) {
      const std::optional<Claim> claim = ClaimOf({key, value});
      if (claim && IsOneOf(claim->mark, {kMarkPrefix, kGcpClusterApiMark}) &&
          claim->owner != cluster_.id)
        foreign.emplace_back(key, claim->owner);
    }
    return foreign;
  }

  bool IsSuppliedZone(const CloudResource& resource) const {
    const std::string_view domain = resource.Detail("domain");
    return !domain.empty() &&
           (domain == Setting("privateZoneDomain") || resource.TagValue(mark_key_) == "shared");
  }

  // A firewall that only some of its targets can tie to the cluster.
  bool ServesOthersToo(const CloudResource& resource) const {
    return !resource.name.contains(cluster_.id) && !resource.name.starts_with("k8s-") &&
           std::ranges::any_of(resource.Details("target"),
                               [&](const std::string& tag) { return !tag.starts_with(prefix_); });
  }

  bool HasKnownName(const CloudResource& resource) const {
    if (ServesOthersToo(resource)) return false;
    if (!resource.name.starts_with(prefix_) || resource.type == "serviceAccounts")
      return resource.type != "disks";
    // People name their copies after the cluster's things, so what holds data needs a closer match.
    const std::string_view rest = std::string_view(resource.name).substr(prefix_.size());
    if (resource.type == "buckets")
      return rest.starts_with("image-registry") || rest.starts_with("bootstrap-ignition");
    // A machine's disk has at most three words, as in `worker-a-x7k2p`.
    if (resource.type == "disks" && !rest.starts_with("dynamic-") &&
        (std::ranges::count(rest, '-') > 2 || rest.starts_with("etcd")))
      return false;
    return HasInstallersName(resource.name, cluster_.id);
  }

  Ownership OwnershipOf(const CloudResource& resource) const {
    Ownership ownership{.marked = !OwnedLabels(resource).empty(),
                        .shared = resource.TagValue(mark_key_) == "shared",
                        .has_known_name = HasKnownName(resource) && resource.type != "routes",
                        .is_infrastructure = IsOneOf(
                            resource.type, {"networks", "subnetworks", "routers", "routes"}),
                        .foreign = ForeignLabels(resource)};
    if (resource.name.starts_with(prefix_) && IsOneOf(resource.type, {"snapshots", "backups"}))
      ownership.hint = "the cluster's prefix";
    if (resource.name.contains(hash_))
      ownership.hint = "the name that this cluster's cloud controller gives";
    const std::string_view name = resource.name;
    for (auto dash = name.find('-'); dash != std::string_view::npos;
         dash = name.find('-', dash + 1)) {
      if (neighbours_.contains(name.substr(0, dash)))
        ownership.owner_by_name = name.substr(0, dash);
    }
    return ownership;
  }

  // A target pool or a regional backend service that destroy takes for a Service's.
  bool IsServiceBackend(const CloudResource& resource) const {
    const bool is_pool = resource.type == "targetPools";
    if (!is_pool && (resource.type != "backendServices" || resource.Detail("regional").empty()))
      return false;
    const std::string_view name = gcp::BalancerNameIn(resource.name);
    if (name.empty() || (!is_pool && firewalled_.contains(name))) return !name.empty();
    auto members = resource.Details("member");
    return !members.empty() && std::ranges::all_of(members, [&](const std::string& key) {
      const std::string_view member = std::string_view(key).substr(key.find('/') + 1);
      return member.starts_with(prefix_) ||
             (is_pool ? labelled_instances_.contains(key) : member == group_name_);
    });
  }

  // Empty unless its name gets it deleted.
  std::string MatchByName(const CloudResource& resource) const {
    const std::string_view type = resource.type;
    const std::string& name = resource.name;
    if (type == "firewalls") {
      if (name.contains(cluster_.id)) return "its name contains the cluster's id";
      return std::ranges::any_of(resource.Details("target"),
                                 [&](const std::string& tag) { return tag.starts_with(prefix_); })
                 ? "it targets the cluster's instances"
                 : "";
    }
    const bool goes_by_prefix =
        IsOneOf(type, {"instances", "disks", "images", "buckets", "addresses", "forwardingRules",
                       "targetPools", "targetTcpProxies", "backendServices", "healthChecks",
                       "httpHealthChecks", "instanceGroups", "routers", "routes", "subnetworks",
                       "networks", "serviceAccounts"}) ||
        resource.Detail("visibility") == "private";
    if (goes_by_prefix && (name.starts_with(type == "buckets" ? bucket_prefix_ : prefix_) ||
                           resource.Detail("displayName").starts_with(prefix_)))
      return fmt::format("its name starts with {}", prefix_);
    if (type == "disks" && name.starts_with(disk_prefix_))
      return fmt::format("its name starts with {}, as the older volume plug-in's did",
                         disk_prefix_);
    const bool is_regional = !resource.Detail("regional").empty();
    if ((type == "instanceGroups" && name == group_name_) ||
        ((type == "httpHealthChecks" || (type == "healthChecks" && is_regional)) &&
         name.starts_with("k8s-" + hash_ + "-node")))
      return "this cluster's cloud controller named it";
    const bool goes_with_balancer =
        IsOneOf(type, {"targetTcpProxies", "healthChecks", "httpHealthChecks"}) ||
        (is_regional && IsOneOf(type, {"addresses", "forwardingRules"})) ||
        IsServiceBackend(resource);
    const std::string_view balancer = gcp::BalancerNameIn(name);
    return goes_with_balancer && name.starts_with(balancer) && balancers_.contains(balancer)
               ? "it is of a Service's balancer that serves the cluster's instances"
               : "";
  }

  static std::string WhyUnmatched(const CloudResource& resource, bool goes_by_label) {
    if (goes_by_label) return "it has no name or label that destroy matches";
    if (IsOneOf(resource.type, {"snapshots", "backups"}))
      return "destroy deletes no snapshots or backups";
    if (IsOneOf(resource.type, {"targetPools", "backendServices"}) &&
        !gcp::BalancerNameIn(resource.name).empty())
      return "destroy takes such a backend only if it has members, and all are the cluster's";
    return "it has no name that destroy matches, and labels do not count for this kind";
  }

  std::string OutOfScope(const CloudResource& resource) const {
    const std::string_view project = Setting("projectID");
    const bool is_in_host_project =
        resource.type == "firewalls" && resource.project == Setting("networkProjectID");
    if (!project.empty() && !resource.project.empty() && resource.project != project &&
        !is_in_host_project)
      return fmt::format("it is in project {}, where destroy does not look",
                         Quote(resource.project));
    const std::string_view region = Setting("region");
    if (!region.empty() && !resource.Detail("regional").empty() && resource.place != region)
      return fmt::format("it is in region {}, where destroy does not look for this kind",
                         Quote(resource.place));
    return "";
  }

  // Empty unless destroy would pass it over, whatever its name.
  std::string WhySkipped(const CloudResource& resource) const {
    if (!resource.Detail("regional").empty() &&
        IsOneOf(resource.type, {"disks", "targetTcpProxies", "instanceGroups"}))
      return "destroy misses the regional form of this kind";
    if (resource.type == "firewalls" && Setting("firewallRulesManagement") == "Unmanaged")
      return "the cluster's firewall rules are unmanaged";
    if (resource.type == "managedZones" && resource.TagValue(mark_key_) == "shared")
      return "it is marked shared";
    return OutOfScope(resource);
  }

  const Cluster& cluster_;
  const std::string prefix_ = cluster_.id + "-";
  const std::string bucket_prefix_ =
      prefix_ | std::views::chunk_by([](char a, char b) { return a == '-' && b == '-'; }) |
      std::views::transform([](auto run) { return run.front(); }) | std::ranges::to<std::string>();
  // The older volume plug-in cut its prefix to this length.
  const std::string disk_prefix_ = (cluster_.id + "-dynamic").substr(0, 22);
  const std::string mark_key_ = cluster_.MarkKey();
  const std::string cluster_api_key_ = std::string(kGcpClusterApiMark) + cluster_.id;
  const std::string hash_ = gcp::ControllerHash(cluster_.id);
  const std::string group_name_ = "k8s-ig--" + hash_;
  std::unordered_set<std::string_view> labelled_instances_;
  // The names of the balancers that a firewall opens to the cluster, and of those that destroy
  // finds.
  std::unordered_set<std::string_view> firewalled_;
  std::unordered_set<std::string_view> balancers_;
  // The other clusters that have resources here.
  std::unordered_set<std::string_view> neighbours_;
};

}  // namespace

std::vector<Assessment> Gcp::Assess(const Graph& graph, const Cluster& cluster) const {
  const Destroyer destroyer(graph, cluster);
  std::vector<Assessment> results;
  results.reserve(graph.resources().size());
  for (const CloudResource& resource : graph.resources())
    results.push_back(destroyer.Assess(resource));
  for (const auto& [resource, node, result] :
       std::views::zip(graph.resources(), graph.nodes(), results)) {
    if (resource.type != "routers" || !result.is_matched) continue;
    for (const std::size_t address : graph.Linked(node, "addresses"))
      results[address].ownership.hint = kNatOnly;
  }
  return results;
}

}  // namespace clustermark
