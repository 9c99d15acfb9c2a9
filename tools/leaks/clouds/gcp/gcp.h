// Google Cloud, where destroy goes mostly by the prefix of a name, and by labels for a few kinds.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"

namespace clustermark {

class Gcp final : public Cloud {
 public:
  Gcp()
      : Cloud({.platform = "GCP",
               .instances = "instances",
               .unlisted = "DNS records, and a shared VPC's host project",
               .places = {"projectID", "region"},
               .needs_place = true,
               .hides_failures = true}) {}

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

namespace gcp {

// From a URL or a path that ends in `COLLECTION/NAME`, which is also the key.
Reference ReferenceTo(std::string_view link);
// The name of a Service's balancer inside a text: `a` and at least 30 hexadecimal digits. Empty if
// there is none.
std::string_view BalancerNameIn(std::string_view text);
// The cloud controller names what its balancers share after 16 digits of the id's MD5.
std::string ControllerHash(std::string_view id);
// What the cloud controller names after a balancer, besides its forwarding rule.
std::vector<Reference> PartsOfBalancer(std::string_view name, const std::string& project);

}  // namespace gcp

}  // namespace clustermark
