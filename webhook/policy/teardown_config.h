// The config's `teardown` section: which parents take which children with them. It refuses any
// entry under which one parent's deletion could take another's children.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "base/time.h"
#include "model/object.h"
#include "policy/settings.h"

namespace clustermark {

// The objects of one kind in one namespace, where a name means one object.
struct Collection {
  std::string api_version;
  std::string kind;
  // Empty for a cluster-scoped kind.
  std::string name_space;

  // Whatever the version.
  bool IsKind(std::string_view group, std::string_view kind_name) const;
  bool SameAs(const Collection& other) const;
  bool Holds(const Object& object) const;
  bool operator==(const Collection&) const = default;
};

struct ChildSelector {
  Collection collection;
  // Its value is the parent's name.
  std::string owner_label;

  bool operator==(const ChildSelector&) const = default;
};

struct TeardownEntry {
  Collection parent;
  std::vector<ChildSelector> children;
  Duration deadline = std::chrono::minutes(5);
  // A retired entry removes our finalizer, and deletes no children.
  bool retired = false;

  bool operator==(const TeardownEntry&) const = default;
};

TeardownEntry IngressControllerPreset();

std::vector<TeardownEntry> ReadTeardown(const Field& section, SettingsReader& reader);

}  // namespace clustermark
