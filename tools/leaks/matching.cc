#include "leaks/matching.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace clustermark {
namespace {

bool Agree(std::string_view one, std::string_view other) {
  return one.empty() || other.empty() || one == other;
}

class Matcher {
 public:
  Matcher(std::span<const CloudResource> resources, std::string_view cluster_id)
      : resources_(resources), own_prefix_(fmt::format("{}-", cluster_id)) {
    matching_.dependencies.resize(resources.size());
    for (std::size_t i = 0; i < resources.size(); ++i) {
      by_key_.emplace(resources[i].reference.key, i);
      if (resources[i].kind == CloudKind::kInstance) by_name_.emplace(resources[i].name, i);
    }
  }

  void AddUse(const Use& use) {
    std::vector<std::size_t> found = Find(by_key_, use.of);
    for (const std::size_t index : found) AddDependency(index, {use.user, use.origin});
    if (!found.empty()) return;
    if (!use.is_guess) {
      matching_.unlisted.insert(use.of.key);
      return;
    }
    // Anyone can give an AWS instance that Name tag.
    for (const std::size_t index : Find(by_name_, use.of))
      AddDependency(index, {use.user, Origin::kUnclear});
  }

  void FollowAttachments() {
    for (std::size_t i = 0; i < resources_.size(); ++i) {
      for (const auto& [to, is_deleted_with_instance] : resources_[i].attached_to) {
        for (const std::size_t holder : Find(by_key_, to))
          Attach(holder, i, is_deleted_with_instance);
      }
      if (!matching_.dependencies[i]) continue;
      for (const auto& [to, is_deleted_with_instance] : resources_[i].attachments) {
        const std::vector<std::size_t> found = Find(by_key_, to);
        if (found.empty() && !is_deleted_with_instance) matching_.unlisted.insert(to.key);
        for (const std::size_t attached : found) Attach(i, attached, is_deleted_with_instance);
      }
    }
  }

  Matching Take() { return std::move(matching_); }

 private:
  using Index = std::unordered_multimap<std::string_view, std::size_t>;

  std::vector<std::size_t> Find(const Index& index, const CloudReference& wanted) const {
    std::vector<std::size_t> found;
    for (auto [next, end] = index.equal_range(wanted.key); next != end; ++next) {
      const CloudReference& have = resources_[next->second].reference;
      if (have.kind == wanted.kind && Agree(have.project, wanted.project) &&
          Agree(have.zone, wanted.zone)) {
        found.push_back(next->second);
      }
    }
    return found;
  }

  void AddDependency(std::size_t index, Dependency dependency) {
    std::optional<Dependency>& known = matching_.dependencies[index];
    if (known && known->origin >= dependency.origin) return;
    dependency.has_rival_groups = known && known->has_rival_groups;
    known = std::move(dependency);
  }

  void Attach(std::size_t holder_index, std::size_t index, bool is_deleted_with_instance) {
    const std::optional<Dependency>& held = matching_.dependencies[holder_index];
    if (!held) return;
    const CloudResource& holder = resources_[holder_index];
    const CloudResource& attached = resources_[index];
    std::optional<Dependency>& known = matching_.dependencies[index];
    // What a PersistentVolume says of its volume stands.
    if (!known || attached.kind == CloudKind::kSecurityGroup) {
      AddDependency(index, {fmt::format("{}, through {}", held->user, holder.id),
                            std::min(held->origin, OriginByName(attached, holder))});
    }
    if (!known) return;
    known->is_deleted_with_instance = known->is_deleted_with_instance || is_deleted_with_instance;
    const auto is_rival = [&](const Attachment& other) {
      return other.to.kind == CloudKind::kSecurityGroup && other.to.key != attached.id;
    };
    if (attached.kind == CloudKind::kSecurityGroup && holder.kind == CloudKind::kInstance &&
        std::ranges::any_of(holder.attachments, is_rival)) {
      known->has_rival_groups = true;
    }
  }

  // By the names that the installer and the controllers give to what they make.
  Origin OriginByName(const CloudResource& attached, const CloudResource& holder) const {
    if (attached.platform == "GCP") {
      const std::string_view name = attached.id;
      const bool is_numbered = name.starts_with(holder.id + "-") &&
                               name.find_last_not_of("0123456789") == holder.id.size();
      return name == holder.id || is_numbered ? Origin::kCreated : Origin::kBorrowed;
    }
    if (attached.kind != CloudKind::kSecurityGroup) return Origin::kBorrowed;
    if (attached.name == "k8s-elb-" + holder.name) return Origin::kCreated;
    if (!attached.name.starts_with(own_prefix_)) return Origin::kBorrowed;
    constexpr auto kInstallerGroups = std::to_array<std::string_view>(
        {"apiserver-lb", "controlplane", "lb", "master-sg", "node", "worker-sg"});
    return std::ranges::contains(kInstallerGroups, attached.name.substr(own_prefix_.size()))
               ? Origin::kCreated
               : Origin::kUnclear;
  }

  std::span<const CloudResource> resources_;
  std::string own_prefix_;
  Index by_key_;
  Index by_name_;
  Matching matching_;
};

}  // namespace

Matching Match(std::span<const CloudResource> resources, std::span<const Use> uses,
               std::string_view cluster_id) {
  Matcher matcher(resources, cluster_id);
  for (const Use& use : uses) matcher.AddUse(use);
  matcher.FollowAttachments();
  return matcher.Take();
}

}  // namespace clustermark
