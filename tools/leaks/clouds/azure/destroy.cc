// Which group the installer's Azure destroyer deletes, and what makes that fail.
#include "base/text.h"
#include "leaks/clouds/azure/azure.h"
#include "model/names.h"

namespace clustermark {
namespace {

constexpr std::string_view kCcoctlMark = "openshift.io_cloud-credential-operator_";

constexpr auto kGroupTenants = std::to_array<std::string_view>({"resources", "locks"});

class Destroyer {
 public:
  Destroyer(const Azure& cloud, const Graph& graph, const Cluster& cluster)
      : cluster_(cluster), mark_key_(cloud.MarkKey(cluster)) {
    for (const CloudResource& resource : graph.resources()) {
      if (resource.type != azure::kGroup) continue;
      if (group_.empty() && resource.TagValue(mark_key_) == kOwned) group_ = resource.project;
      const std::string_view owner = azure::OwnerOfGroup(resource);
      if (!owner.empty() && owner != id_) neighbours_[resource.project] = owner;
    }
    if (group_.empty()) group_ = id_ + "-rg";
  }

  Assessment Assess(const CloudResource& resource, const Graph::Node& node) const {
    const bool is_group = resource.type == azure::kGroup;
    Assessment result{.is_matched = is_group && resource.project == group_,
                      .ownership = OwnershipOf(resource, node)};
    if (result.is_matched) {
      result.reason = "it is the cluster's resource group";
      result.tenant_listings = kGroupTenants;
    } else if (is_group) {
      result.reason = fmt::format("destroy deletes only the resource group {}", group_);
    } else {
      result.reason = fmt::format("it is in resource group {}, and destroy deletes only {}",
                                  Quote(resource.project), group_);
    }
    const std::string_view manager = resource.Detail("manager");
    if (resource.kind == "Disk" && !manager.empty() &&
        !manager.contains(fmt::format("/resourcegroups/{}/", group_))) {
      const std::string_view machine = LastSegment(manager);
      result.obstacle = {
          fmt::format("it is attached to {}, which is in another resource group", Quote(machine)),
          fmt::format("Before destroy, detach it from {}.", Quote(machine))};
    }
    const std::string name(ClusterName(cluster_));
    if (resource.project != group_ &&
        resource.TagValue(fmt::format("{}{}", kCcoctlMark, name)) == kOwned) {
      result.reason = "ccoctl made it, and only `ccoctl azure delete` removes it";
      result.ccoctl = fmt::format(
          "ccoctl azure delete --name {} --region {} --subscription-id {} "
          "--delete-oidc-resource-group",
          ShellWord(name), ShellWord(resource.place), ShellWord(Split(resource.id, '/').at(2)));
    }
    return result;
  }

 private:
  bool HasKnownName(const CloudResource& resource) const {
    const std::string name = Lowercase(resource.name);
    if (name.starts_with(id_) || resource.type == azure::kGroup) return true;
    if (resource.kind == "StorageAccount") {
      std::string plain_id = id_;
      std::erase(plain_id, '-');
      return name.starts_with("imageregistry") || name.starts_with("cluster") ||
             (name.ends_with("sa") && plain_id.starts_with(name.substr(0, name.size() - 2))) ||
             resource.TagValue("k8s-azure-created-by").has_value();
    }
    if (resource.kind == "PrivateDnsZone")
      return name.starts_with(Lowercase(ClusterName(cluster_)));
    // The CSI drivers name these, and the installer its gallery.
    return name.starts_with("pvc-") || name.starts_with("snapshot-") ||
           name.starts_with("gallery_");
  }

  Ownership OwnershipOf(const CloudResource& resource, const Graph::Node& node) const {
    Ownership ownership{.shared = resource.TagValue(mark_key_) == "shared",
                        .has_known_name = HasKnownName(resource),
                        .is_infrastructure =
                            IsOneOf(resource.kind, {"VirtualNetwork", "NetworkSecurityGroup",
                                                    "RouteTable", "NatGateway", "PrivateDnsZone"})};
    for (const auto& [key, owner] : azure::OwnedTags(resource)) {
      if (owner == id_) ownership.marked = true;
      // Another cluster's tag says whose it is, but gives that cluster's destroy no hold on it.
      if (owner != id_ && !node.dependency) ownership.foreign.emplace_back(key, owner);
    }
    if (ownership.marked) ownership.foreign.clear();
    if (resource.TagValue("k8s-azure-cluster-name") == cluster_.id)
      ownership.hint = "the cloud controller's tag for this cluster";
    const auto neighbour = neighbours_.find(resource.project);
    if (neighbour != neighbours_.end() && resource.project != group_)
      ownership.owner_by_group = neighbour->second;
    return ownership;
  }

  const Cluster& cluster_;
  const std::string id_ = Lowercase(cluster_.id);
  const std::string mark_key_;
  std::string group_ = Lowercase(cluster_.destroy.Setting("resourceGroupName"));
  // The other clusters, by their groups.
  std::map<std::string_view, std::string_view> neighbours_;
};

// Either level of lock forbids a deletion. One whose target is not listed is on a child of some
// resource in its group, or else on the whole subscription.
void ApplyLock(std::size_t index, const Graph& graph, std::span<const std::size_t> doomed_groups,
               std::vector<Assessment>& results) {
  const CloudResource& lock = graph.resources()[index];
  const Obstacle obstacle{
      fmt::format("the lock {} forbids its deletion", Quote(lock.name)),
      fmt::format("Before destroy, run `az lock delete --ids {}`.", ShellWord(lock.id))};
  results[index].ownership.has_known_name = true;
  if (const auto target = graph.nodes()[index].whole) {
    results[*target].obstacle = obstacle;
    return;
  }
  for (const std::size_t group : doomed_groups) {
    if (lock.project.empty() || lock.project == graph.resources()[group].project)
      results[group].obstacle = obstacle;
  }
}

}  // namespace

std::vector<Assessment> Azure::Assess(const Graph& graph, const Cluster& cluster) const {
  const Destroyer destroyer(*this, graph, cluster);
  std::vector<Assessment> results;
  std::vector<std::size_t> doomed_groups;
  results.reserve(graph.resources().size());
  for (const auto& [resource, node] : std::views::zip(graph.resources(), graph.nodes())) {
    if (results.emplace_back(destroyer.Assess(resource, node)).is_matched)
      doomed_groups.push_back(results.size() - 1);
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (graph.resources()[i].type == azure::kLock) ApplyLock(i, graph, doomed_groups, results);
  }
  return results;
}

}  // namespace clustermark
