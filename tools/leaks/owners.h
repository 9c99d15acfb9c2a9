// Which clusters an account's resources belong to, by the ids that they carry.
#pragma once

#include <deque>
#include <span>
#include <unordered_map>
#include "leaks/cloud_resource.h"
#include "model/cluster.h"

namespace clustermark {

// What one cluster has in an account.
struct Footprint {
  Cluster cluster;
  // Positions in the inventory.
  std::vector<std::size_t> resources;
  // A clause that says why it may be no OpenShift cluster that the installer made.
  std::string other_kind;
  // A clause that says why its instances may be where no listing looked.
  std::string elsewhere;
  // No mark and no metadata.json has its id.
  bool is_guessed = true;
};

class Owners {
 public:
  explicit Owners(std::size_t resource_count) : owners_(resource_count) {}

  // Makes the id known. Null for an empty one.
  Footprint* Define(std::string_view id);
  // The same, where only a name suggests the id.
  Footprint* Guess(std::string_view id);
  // These give only known ids, or else null.
  Footprint* Find(std::string_view id) const;
  // By the longest id that the name starts with, before a dash or its end.
  Footprint* FindByPrefix(std::string_view name) const;
  // With no owner it does nothing.
  void Assign(std::size_t resource, Footprint* owner);

  std::span<Footprint* const> Of(std::size_t resource) const { return owners_[resource]; }
  std::deque<Footprint>& footprints() { return footprints_; }
  const std::deque<Footprint>& footprints() const { return footprints_; }

 private:
  std::deque<Footprint> footprints_;
  std::unordered_map<std::string_view, Footprint*> by_id_;
  std::vector<std::vector<Footprint*>> owners_;
};

// The id in a name that the installer or an operator gave, as in `demo-x7k2p-worker-a`. Empty for
// any other name.
std::string_view IdInName(std::string_view name);
// Whether the name goes on from the id as the installer's and the operators' names do.
bool HasInstallersName(std::string_view name, std::string_view id);
// For `Footprint::other_kind`, where only a CSI driver's tag may have given the id.
void DoubtUnusualId(Footprint& footprint);

}  // namespace clustermark
