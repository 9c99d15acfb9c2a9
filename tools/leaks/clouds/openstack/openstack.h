// OpenStack, where destroy goes by tags, by metadata, by names and by descriptions, each for a few
// kinds.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"

namespace clustermark {

class OpenStack final : public Cloud {
 public:
  OpenStack()
      : Cloud({.platform = "OpenStack",
               .instances = "servers",
               .unlisted = "Swift containers, Manila shares and trunks",
               .places = {"cloud"},
               .has_unmarked_nodes = true}) {}

  // Destroy knows no `shared` here, so this mark is only ours.
  std::string MarkKey(const Cluster& cluster) const override { return cluster.MarkKey(); }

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

namespace openstack {

// A resource's `type` is its noun on the command line, such as `floating ip`.
inline constexpr std::string_view kBalancer = "loadbalancer";
inline constexpr std::string_view kCsiMark = "cinder.csi.openstack.org/cluster";
// In the description of what the cloud controller makes for a Service.
inline constexpr std::string_view kServiceDescription = "Kubernetes external service";

// The start of every command, for the cluster's entry in clouds.yaml.
std::vector<std::string> Client(const Cluster& cluster);
// Other kinds have tags in place of properties.
bool HasProperties(const CloudResource& resource);
// The key of the tag or property whose value, the cluster's id, destroy matches. Empty for a kind
// that it finds only by its name or description.
std::string_view MarkOf(const CloudResource& resource);
// The cluster that the cloud controller names in a balancer's or an address's description, or in a
// balancer's name. Empty if it names none.
std::string_view ControllersCluster(const CloudResource& resource);

}  // namespace openstack

}  // namespace clustermark
