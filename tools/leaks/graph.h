// The listed resources with their links resolved, and which of them the cluster uses, directly or
// through one another.
#pragma once

#include <unordered_map>
#include "leaks/cloud.h"
#include "leaks/cloud_resource.h"
#include "leaks/usage.h"
#include "model/cloud_facts.h"
#include "model/cluster.h"

namespace clustermark {

class Graph {
 public:
  struct Edge {
    std::size_t to;
    unsigned effects;
  };
  struct Node {
    std::vector<Edge> edges;
    std::optional<Dependency> dependency;
    // The object whose Retain policy keeps it, or the volume that it is a snapshot of.
    std::string_view retained_by;
    // An object that stands for a snapshot inside it.
    std::string_view inner_snapshot;
    // The key of something that holds it, and is in no listing.
    std::string_view unlisted_holder;
    // What it is a part of, as a root volume is of its instance.
    std::optional<std::size_t> whole;
  };

  // It borrows from the resources and the uses.
  Graph(const Cloud& cloud, const Cluster& cluster, std::span<const CloudResource> resources,
        std::span<const Use> uses);

  std::span<const CloudResource> resources() const { return resources_; }
  // In the order of the resources.
  std::span<const Node> nodes() const { return nodes_; }
  // The resources of that type on which the node has an effect.
  std::set<std::size_t> Linked(const Node& node, std::string_view type) const;
  // What is in use and in no listing, as `vol-1 (PersistentVolume a)`, by its group of listings.
  const std::map<std::string_view, std::vector<std::string>>& unlisted() const { return unlisted_; }
  // The provisioned volumes and snapshots that the cloud cannot place, by their driver.
  const std::map<std::string_view, std::vector<std::string>>& unknown_storage() const {
    return unknown_storage_;
  }

 private:
  std::vector<std::size_t> Find(const Reference& wanted) const;
  void Connect(std::size_t from, std::size_t to, unsigned effects);
  void AddUses(const Cloud& cloud, const Cluster& cluster, std::span<const Use> uses);
  void AddUse(const Use& use, const Lookup& lookup);
  void SpreadUse(const Cloud& cloud, const Cluster& cluster);
  void NoteUnlisted(std::string_view listing, const Reference& wanted, std::string_view user);

  std::span<const CloudResource> resources_;
  std::vector<Node> nodes_;
  std::unordered_multimap<std::string_view, std::size_t> by_key_;
  std::map<std::string_view, std::vector<std::string>> unlisted_;
  std::map<std::string_view, std::vector<std::string>> unknown_storage_;
  std::set<std::string> unlisted_keys_;
};

}  // namespace clustermark
