// Azure, where destroy deletes one resource group, whatever the tags of what is in it.
#pragma once

#include "leaks/cloud.h"
#include "leaks/graph.h"
#include "platform/marks.h"

namespace clustermark {

class Azure final : public Cloud {
 public:
  Azure()
      : Cloud({.platform = "Azure",
               .instances = "resources",
               .unlisted = "DNS records, applications and role assignments",
               .places = {"subscription"},
               .has_unmarked_nodes = true}) {}

  std::string MarkKey(const Cluster& cluster) const override;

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

namespace azure {

// Azure compares ids, types, groups' names and tags' keys without case, so these are kept in lower
// case. A resource's `project` is its group.
inline constexpr std::string_view kGroup = "microsoft.resources/resourcegroups";
inline constexpr std::string_view kLock = "microsoft.authorization/locks";

// The ids in its owned tags, each with the tag's key.
std::vector<std::pair<std::string_view, std::string_view>> OwnedTags(const CloudResource& resource);
// The cluster whose destroy deletes this group, by its tag or its name. Empty for any other.
std::string_view OwnerOfGroup(const CloudResource& group);

}  // namespace azure

}  // namespace clustermark
