// AWS, where destroy asks the tagging API for what has the cluster's marks, and empties its VPC.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"

namespace clustermark {

class Aws final : public Cloud {
 public:
  Aws()
      : Cloud({.platform = "AWS",
               .instances = "instances",
               .unlisted = "DNS records",
               .places = {"region"},
               .needs_place = true}) {}

  std::string MarkKey(const Cluster& cluster) const override {
    return std::string(kAwsMark).append(cluster.id);
  }

  // In listings.cc.
  std::vector<Listing> Listings(const Cluster& cluster) const override;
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

namespace aws {

struct Kind {
  // The service and the resource type of its ARN.
  std::string_view type;
  std::string_view noun;
  // Its listing: the name, the arguments of `aws`, the pattern of its items and their id's key.
  std::string_view listing;
  std::string_view arguments;
  std::string_view items;
  std::string_view id_key;
  // The key of its time of creation.
  std::string_view time_key;
  // Reads what is particular to the kind.
  void (*read)(Json item, CloudResource& resource) = nullptr;
};

// Every kind that destroy can delete.
std::span<const Kind> Kinds();
const Kind* FindKind(std::string_view type);

// With all that an ARN says of it.
CloudResource FromArn(std::string_view arn);
CloudResource FromItem(const Kind& kind, Json item);
CloudResource::Tags TagsOf(Json list);

inline constexpr std::string_view kBalancer = "elasticloadbalancing:loadbalancer";
inline constexpr std::string_view kTargetGroup = "elasticloadbalancing:targetgroup";
inline constexpr std::string_view kGroup = "ec2:security-group";

// The tags that destroy looks for: those of metadata.json, or else those that the installer writes.
std::vector<DestroyMetadata::Tags> IdentifiersOf(const Cluster& cluster);
// Whether the installer gives that name to a security group or a balancer.
bool IsInstallersName(std::string_view name, std::string_view id);
// The id in the name of an instance profile that destroy deletes by that name. Empty for any other.
std::string_view IdOfProfile(const CloudResource& resource);

// The other region whose tags destroy searches, which has the partition's IAM and DNS.
std::string_view GlobalRegion(std::string_view region);

}  // namespace aws

}  // namespace clustermark
