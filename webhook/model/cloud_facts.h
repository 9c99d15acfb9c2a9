// What `leaks` has worked out about one cloud resource, for the rules to judge.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace clustermark {

// What `openshift-install destroy cluster` would do to a resource.
enum class Fate { kDeleted, kSurvives, kBlocks };

inline std::string_view ToString(Fate fate) {
  constexpr std::array kWords = {"deleted", "survives", "blocks"};
  return kWords.at(std::to_underlying(fate));
}

// In rising order of how sure it is that destroy should delete the resource.
enum class Origin {
  // Someone made it and lent it to the cluster.
  kBorrowed,
  // Only the admin can say.
  kUnclear,
  kCreated,
};

// The cluster's use of a resource.
struct Dependency {
  // Such as `Service shop/web`. It borrows from the cluster's usage.
  std::string_view user;
  Origin origin = Origin::kBorrowed;
};

// What a resource's own tags and name say of whose it is.
struct Ownership {
  // It has one of the marks that this cluster's destroy looks for.
  bool marked = false;
  // It is marked `shared` for this cluster, or for another.
  bool shared = false;
  bool shared_by_another = false;
  // Another sign that the cluster made it, such as `the legacy tag`.
  std::string_view hint;
  // The tool that made it as a backup, with the tags of its source.
  std::string_view backup_tool;
  // The installer, a controller or the cloud itself names such things so.
  bool has_known_name = false;
  // A network or a part of one, which people supply to clusters.
  bool is_infrastructure = false;
  // The key and the owner of each mark of another cluster's. They borrow from the resource.
  std::vector<std::pair<std::string_view, std::string_view>> foreign;
  // Another cluster whose destroy would take it by its name alone, or with its resource group.
  std::string_view owner_by_name;
  std::string_view owner_by_group;
};

struct CloudFacts {
  // Exemptions know the resource by this.
  std::string_view name;
  Fate fate = Fate::kSurvives;
  // A clause, such as `it is in the cluster's VPC`.
  std::string_view reason;
  // For one that blocks: the sentence that says how to clear it.
  std::string_view remedy;
  const Ownership& ownership;
  const std::optional<Dependency>& dependency;
  // The object whose Retain policy keeps it, or the volume that it is a snapshot of.
  std::string_view retained_by;
  // The key of the mark that this cluster would put on it. Empty if nothing can be marked shared.
  std::string_view mark_key;
  // What makes destroy take it, as in "mark it ...". Empty if it is that key with the value
  // `owned`.
  std::string_view owned_mark;
  // It shares the fate of a whole, as a root volume does its instance's.
  bool is_part = false;
  bool has_other_users = false;
  // It is an instance, and the cluster's Machines or Nodes were read.
  bool needs_machine = false;
};

}  // namespace clustermark
