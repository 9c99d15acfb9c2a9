// What `leaks` has worked out about one cloud resource, for the rules to judge.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clustermark {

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
  std::string user;
  Origin origin = Origin::kBorrowed;
  bool is_deleted_with_instance = false;
  // A security group that is not its instance's only one.
  bool has_rival_groups = false;
};

struct Ownership {
  // It has one of the marks that this cluster's destroy looks for.
  bool marked = false;
  bool named = false;
  // It is marked to survive this cluster.
  bool shared = false;
  bool has_legacy_mark = false;
  // Where it is, if destroy does not look there: `region "eu-west-1"`.
  std::string out_of_scope;
  // The key and the owner of each mark of another cluster's. They borrow from the resource.
  std::vector<std::pair<std::string_view, std::string_view>> foreign;

  bool IsDestroyed() const { return (marked || named) && out_of_scope.empty(); }
};

struct CloudFacts {
  // Exemptions know the resource by this.
  std::string_view name;
  const std::optional<Dependency>& dependency;
  const Ownership& ownership;
  // The key of the mark that this cluster would put on it.
  std::string mark_key;
  // Another cluster whose destroy would take it by its name alone.
  std::string_view owner_by_name;
  // It is an instance, and the cluster's Machines or Nodes were read.
  bool needs_machine = false;
};

}  // namespace clustermark
