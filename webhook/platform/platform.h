// One table of what each cloud's provider does with a providerSpec, and what destroy searches.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/cluster.h"
#include "model/edit.h"
#include "model/object.h"

namespace clustermark {

// Field names are patterns for Field::Select, from the providerSpec's value.
struct Platform {
  struct Tags {
    enum class Shape { kMap, kNameValueList, kKeyValueList, kAssignmentList, kAssignmentText };
    std::string_view field;
    Shape shape;
  };

  // A place that an instance must be in for destroy to find it.
  struct Scope {
    std::string_view noun;
    std::string_view field;
    // Its key in the Infrastructure's platformStatus, and in the installer's metadata.json.
    std::string_view status_key;
    std::string_view installer_key;
    // When metadata.json gives no name, the installer uses the cluster id plus this suffix.
    std::string_view default_suffix;
  };

  // A setting that makes something survive its deletion.
  struct Blocker {
    std::string_view field;
    bool (*blocks)(Json value);
    std::string_view wanted;
    std::string_view consequence;
  };

  std::string_view name;
  // Empty where OpenShift runs no machine controller.
  std::string_view provider_kind;
  std::vector<Tags> tags;
  // The marks (see marks.h) that reach the cloud from those tags and count there.
  std::vector<std::string_view> counted_marks;
  std::vector<Scope> scopes;
  std::vector<Blocker> blockers;
  // Destroy has only the instance's name to go by.
  bool destroy_needs_id_in_name = false;
  // Nothing reads the label, and OpenShift's own tools write the plain cluster name into it.
  bool tolerates_wrong_label = false;
  // The marks to add to a worker's providerSpec, where they are neither discarded nor harmful.
  std::vector<Edit> (*provider_marks)(const Field& provider_spec, const Cluster&) = nullptr;

  // The provider adds no mark of its own, so without those an instance is not found.
  bool needs_provider_marks = false;
  // For people: what destroy deletes, and commands that list it. `<id>` stands for the cluster's
  // id.
  // A cloud that `leaks` reads has its commands in tools/leaks/clouds/.
  std::string_view destroy_matches = "nothing: this platform has no destroyer";
  std::string_view listing;

  bool HasMachineController() const { return !provider_kind.empty(); }
};

std::span<const Platform> Platforms();

// By OpenShift's spelling in any letter case, or null.
const Platform* FindPlatform(std::string_view name);

// The cluster's platform; failing that, the one whose providerSpec the object holds; else None.
const Platform& PlatformOf(const Object& object, const Cluster& cluster);

}  // namespace clustermark
