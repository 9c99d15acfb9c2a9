// Groups an account's resources by cluster, and says which clusters are gone. It calls no cloud.
#pragma once

#include "base/time.h"
#include "leaks/inventory.h"

namespace clustermark {

enum class State { kOrphaned, kUnsure, kLive };
std::string_view ToString(State state);

struct FoundCluster {
  // With the settings that destroy would need, as far as they are known.
  Cluster cluster;
  State state = State::kUnsure;
  // A clause.
  std::string reason;
  // Of its oldest resource that has a time.
  std::optional<Time> created;
  double gibibytes = 0;
  // With what its destroy would do to each.
  std::vector<ResourceFate> resources;
};

struct Question {
  // The one cluster that is asked about. With no id it holds only the place of the listings.
  Cluster cluster;
  // In lower case, so that a slip of case leaves no running cluster unprotected.
  std::set<std::string, std::less<>> live;
  Time now;
};

// What is known of the one cluster that was asked about, beyond its resources.
struct SecondDestroy {
  // What it would delete, though that is to be kept or is not the cluster's.
  std::vector<ResourceFate> collateral;
  // How to clear each resource that blocks, by its id.
  std::map<std::string, std::string> remedies;
  // A clause that says how it would harm a cluster that may be running. Empty if it would not.
  std::string harm;
};

struct Orphans {
  const Cloud* cloud = nullptr;
  // Largest first.
  std::vector<FoundCluster> clusters;
  std::optional<SecondDestroy> destroy;
  // How many resources carry no cluster's id.
  std::size_t unowned = 0;
  // Only its errors, notes and what is unchecked are used.
  Report report;
};

// The listings must be of a cloud.
Orphans FindOrphans(Listings& listings, const Question& question);

}  // namespace clustermark
