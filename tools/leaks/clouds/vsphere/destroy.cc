// What the installer's vSphere destroyer matches, and what it then fails on.
#include "base/text.h"
#include "leaks/clouds/vsphere/vsphere.h"

namespace clustermark {
namespace {

Ownership OwnershipOf(const CloudResource& resource, const Cluster& cluster) {
  Ownership ownership{.is_infrastructure = resource.type == "Folder"};
  for (const std::string_view owner : vsphere::OwnersOf(resource)) {
    if (owner == cluster.id) {
      ownership.marked = true;
    } else {
      ownership.foreign.emplace_back(resource.type == "Volume" ? vsphere::kVolumeMark : owner,
                                     owner);
    }
  }
  if (resource.type != "Disk" &&
      (resource.name == cluster.id || HasInstallersName(resource.name, cluster.id)))
    ownership.hint = "the name of one of the cluster's";
  return ownership;
}

void AssessVolume(const CloudResource& volume, const Graph::Node& node, Assessment& result) {
  result.reason =
      fmt::format("CNS has it as {}", result.is_matched ? "this cluster's" : "another cluster's");
  if (!volume.tags) {
    result.reason = "no listing of CNS volumes shows it";
    result.doubt = "add the output of `govc volume.ls -json`";
  }
  if (!node.inner_snapshot.empty() || !volume.Detail("snapshots").empty()) {
    result.obstacle = {
        "it has snapshots",
        node.inner_snapshot.empty()
            ? "Before destroy, delete them with `govc volume.snapshot.rm`."
            : fmt::format(
                  "Before destroy, delete them all, starting with the VolumeSnapshot of {}.",
                  node.inner_snapshot)};
  }
}

}  // namespace

std::vector<Assessment> VSphere::Assess(const Graph& graph, const Cluster& cluster) const {
  const std::string unknown_tags =
      "no listing shows what has the cluster's tag; add the output of " +
      CommandsOf(*this, cluster, "tags");
  std::vector<Assessment> results;
  results.reserve(graph.resources().size());
  for (const auto& [resource, node] : std::views::zip(graph.resources(), graph.nodes())) {
    Assessment& result = results.emplace_back();
    result.ownership = OwnershipOf(resource, cluster);
    result.is_matched = result.ownership.marked;
    if (resource.type == "Volume") {
      AssessVolume(resource, node, result);
    } else if (resource.type == "Tag") {
      result.reason = result.is_matched ? "it is the cluster's tag" : "it is another cluster's tag";
    } else if (IsOneOf(resource.type, {"VirtualMachine", "Folder"})) {
      result.reason = result.is_matched ? "it has the cluster's tag" : "it lacks the cluster's tag";
      result.can_be_marked = true;
      result.owned_mark = "with the tag " + cluster.id;
      if (!result.is_matched && !resource.Detail("tag unlisted").empty()) {
        result.reason = "its tags are in no listing";
        result.doubt = unknown_tags;
      }
    } else {
      result.reason = "destroy does not look for this kind";
    }
  }
  return results;
}

}  // namespace clustermark
