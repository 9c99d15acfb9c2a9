#include "leaks/owners.h"
#include "base/text.h"
#include "model/old_ids.h"

namespace clustermark {

Footprint* Owners::Define(std::string_view id) {
  Footprint* const footprint = Guess(id);
  if (footprint) footprint->is_guessed = false;
  return footprint;
}

Footprint* Owners::Guess(std::string_view id) {
  if (Footprint* const known = Find(id); known || id.empty()) return known;
  Footprint& footprint = footprints_.emplace_back(Cluster{.id = std::string(id)});
  return by_id_[footprint.cluster.id] = &footprint;
}

Footprint* Owners::Find(std::string_view id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

Footprint* Owners::FindByPrefix(std::string_view name) const {
  // No cloud allows a longer key for a tag.
  constexpr std::size_t kLongestId = 128;
  for (name = name.substr(0, kLongestId);; name = name.substr(0, name.rfind('-'))) {
    if (Footprint* const owner = Find(name); owner || !name.contains('-')) return owner;
  }
}

void Owners::Assign(std::size_t resource, Footprint* owner) {
  if (!owner || std::ranges::contains(owners_[resource], owner)) return;
  owners_[resource].push_back(owner);
  owner->resources.push_back(resource);
}

std::string_view IdInName(std::string_view name) {
  for (auto dash = name.find('-', 1); dash <= kLongestIdName; dash = name.find('-', dash + 1)) {
    const std::string_view id = name.substr(0, dash + 1 + kIdSuffixSize);
    if (HasInstallersName(name, id) && HasInstallerShape(id)) return id;
  }
  return {};
}

bool HasInstallersName(std::string_view name, std::string_view id) {
  if (!name.starts_with(id) || !name.substr(id.size()).starts_with('-')) return false;
  const std::string_view rest = name.substr(id.size() + 1);
  return IsOneOf(rest.substr(0, rest.find('-')),
                 {"api",     "apiserver", "bootstrap", "cluster",  "control", "dynamic", "etcd",
                  "health",  "image",     "ingress",   "internal", "master",  "nat",     "network",
                  "private", "public",    "rg",        "rhcos",    "router",  "worker"});
}

void DoubtUnusualId(Footprint& footprint) {
  const std::string_view id = footprint.cluster.id;
  if (id.size() <= kIdSuffixSize + 1 || id[id.size() - kIdSuffixSize - 1] != '-')
    footprint.other_kind =
        "its id is not of the installer's form, and any Kubernetes can put one on its volumes";
}

}  // namespace clustermark
