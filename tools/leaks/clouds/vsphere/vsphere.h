// vSphere, where destroy deletes the machines and folders that have the cluster's tag, and the CNS
// volumes that name the cluster.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"

namespace clustermark {

class VSphere final : public Cloud {
 public:
  VSphere()
      : Cloud({.platform = "VSphere",
               .instances = "machines",
               .unlisted = "storage policies, host rules, detached disks that CNS does not know, "
                           "and other vCenters",
               .has_unmarked_nodes = true,
               .metadata_needs = "fill in vCenter, username and password before you run destroy"}) {
  }

  std::string MarkKey(const Cluster& /*cluster*/) const override { return ""; }

  // In listings.cc.
  std::vector<Listing> Listings(const Cluster& cluster) const override;
  Result<std::string> Accept(const Listing& listing, ProgramOutput output) const override;
  bool Recognizes(std::string_view head) const override;
  bool Read(const ScannedDocument& scanned, Inventory& inventory) const override;
  void Complete(Inventory& inventory, const Cluster& cluster) const override;

  // In references.cc.
  std::vector<Lookup> LookupsFor(const Use& use, const Cluster& cluster) const override;
  Origin OriginOf(const CloudResource& used, const CloudResource& through,
                  const Cluster& cluster) const override;
  std::vector<std::string> TagCommand(const CloudResource& resource, const Cluster& cluster,
                                      const Tag& tag) const override;

  // In destroy.cc.
  std::vector<Assessment> Assess(const Graph& graph, const Cluster& cluster) const override;

  // In clusters.cc.
  void Attribute(std::span<const CloudResource> resources, Owners& owners) const override;
  void Locate(Footprint& footprint, const Inventory& inventory) const override;
  Result<JsonTree> MetadataSection(const Cluster& cluster) const override;
};

namespace vsphere {

// The `tags` of a machine or a folder have a cluster's id as each key. A volume has this one key,
// with the id as its value.
inline constexpr std::string_view kVolumeMark = "containerCluster";
// A cluster's tag is named after its id, and is in the category that this prefix gives.
inline constexpr std::string_view kCategoryPrefix = "openshift-";

// The ids of the clusters whose destroy matches it.
std::vector<std::string_view> OwnersOf(const CloudResource& resource);
// In tags.cc. Settles which tag each listing of attached objects is of, and gives the objects their
// tags.
void ResolveTags(Inventory& inventory, const Cluster& cluster);

}  // namespace vsphere

}  // namespace clustermark
