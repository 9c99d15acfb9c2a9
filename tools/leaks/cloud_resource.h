// A thing in a cloud, as the cloud's own listing describes it, and its links to others.
#pragma once

#include <algorithm>
#include <optional>
#include <ranges>
#include <vector>
#include "base/position.h"

namespace clustermark {

// Names a resource as far as whoever refers to it knows. An empty project or place matches any.
struct Reference {
  std::string key;
  std::string project;
  // A zone or a region.
  std::string place;
};

// What one end of a link does to the other.
enum Effect : unsigned {
  // The other cannot be deleted while this one exists.
  kHolds = 1,
  // If the cluster uses this one, it uses the other.
  kUses = 2,
  // Deleting this one deletes the other, whoever made it.
  kContains = 4,
  // The same, for something that has no life of its own.
  kHasPart = 8,
  // The other is a snapshot of this one.
  kHasCopy = 16,
  kNeeds = kHolds | kUses,
  kOwns = kHasPart | kNeeds,
};

struct Link {
  Reference to;
  // The effects of the resource on the link's target, and of the target on the resource.
  unsigned outward = 0;
  unsigned inward = 0;
  // The group of listings that must show the target if the resource is in use. Empty if none must.
  std::string_view listing;
};

struct CloudResource {
  using Tags = std::vector<std::pair<std::string, std::string>>;

  // The cloud's own name for the kind, such as `ec2:volume`, and ours, such as `Volume`.
  std::string type;
  std::string kind;
  std::string id;
  std::string name;
  // What findings and exemptions call it: a short id where it has one, or else the name.
  std::string label;
  // What references to it may hold.
  std::vector<std::string> keys;
  std::string project;
  std::string place;
  // Absent if no listing gives them.
  std::optional<Tags> tags;
  // Facts that only its own cloud reads, but for `role` (an instance's profile or network tag) and
  // `domain` (a private zone's). A key may repeat.
  std::vector<std::pair<std::string_view, std::string>> details;
  std::vector<Link> links;
  double gibibytes = 0;
  // In RFC 3339. Empty if no listing gives it.
  std::string created;
  bool is_instance = false;
  bool id_ignores_case = false;
  // When listings repeat a resource, the fullest entry stands and the others add to it.
  enum class Entry { kSupplement, kBrief, kFull } entry = Entry::kFull;
  // The cloud has deleted it, or is doing so.
  bool is_gone = false;
  std::string file;
  Position position;

  std::string_view Detail(std::string_view key) const {
    const auto found = std::ranges::find(details, key, &decltype(details)::value_type::first);
    return found == details.end() ? std::string_view() : found->second;
  }
  auto Details(std::string_view key) const {
    return details | std::views::filter([key](const auto& detail) { return detail.first == key; }) |
           std::views::values;
  }
  std::optional<std::string_view> TagValue(std::string_view key) const {
    if (!tags) return std::nullopt;
    const auto found = std::ranges::find(*tags, key, &Tags::value_type::first);
    return found == tags->end() ? std::nullopt : std::optional<std::string_view>(found->second);
  }
  std::string Describe() const { return kind + " " + label; }

  void Note(std::string_view key, std::string_view value = "yes") {
    details.emplace_back(key, value);
  }
  // An empty key links to nothing.
  void LinkTo(std::string_view key, unsigned outward, unsigned inward = 0,
              std::string_view listing = "") {
    if (!key.empty()) links.push_back({{std::string(key)}, outward, inward, listing});
  }
};

}  // namespace clustermark
