// AWS, where destroy asks the tagging API for what has the cluster's marks, and empties its VPC.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"

namespace clustermark {

class Aws final : public Cloud {
 public:
  std::string_view platform() const override { return "AWS"; }
  std::string MarkKey(const Cluster& cluster) const override {
    return std::string(kAwsMark).append(cluster.id);
  }

  // In listings.cc.
  std::vector<Listing> Listings(const Cluster& cluster) const override;
  Result<std::string> Accept(const Listing& listing, ProgramOutput output) const override;
  bool Recognizes(std::string_view head) const override;
  bool Read(const ScannedDocument& scanned, Inventory& inventory) const override;
  void Complete(Inventory& inventory, const Cluster& cluster) const override;

  // In references.cc.
  std::vector<Lookup> LookupsFor(const Use& use) const override;
  Origin OriginOf(const CloudResource& used, const CloudResource& through,
                  const Cluster& cluster) const override;
  std::vector<std::string> TagCommand(const CloudResource& resource, const Cluster& cluster,
                                      const Tag& tag) const override;

  // In destroy.cc.
  std::vector<Assessment> Assess(const Graph& graph, const Cluster& cluster) const override;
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

// The other region whose tags destroy searches, which has the partition's IAM and DNS.
std::string_view GlobalRegion(std::string_view region);

}  // namespace aws

}  // namespace clustermark
