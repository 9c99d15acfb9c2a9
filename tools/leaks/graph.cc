#include "leaks/graph.h"
#include <deque>
#include "leaks/cloud.h"

namespace clustermark {

Graph::Graph(const Cloud& cloud, const Cluster& cluster, std::span<const CloudResource> resources,
             std::span<const Use> uses)
    : resources_(resources), nodes_(resources.size()) {
  by_key_.reserve(2 * resources.size());
  for (std::size_t i = 0; i < resources.size(); ++i) {
    for (const std::string& key : resources[i].keys) by_key_.emplace(key, i);
  }
  std::vector<std::pair<std::size_t, const Link*>> dangling;
  for (std::size_t i = 0; i < resources.size(); ++i) {
    for (const Link& link : resources[i].links) {
      const std::vector<std::size_t> found = Find(link.to);
      if (found.empty() && !link.listing.empty()) dangling.emplace_back(i, &link);
      if (found.empty() && (link.inward & kHolds) != 0) nodes_[i].unlisted_holder = link.to.key;
      for (const std::size_t other : found) {
        Connect(i, other, link.outward);
        Connect(other, i, link.inward);
      }
    }
  }
  AddUses(cloud, cluster, uses);
  SpreadUse(cloud, cluster);
  for (const auto& [from, link] : dangling) {
    if (const auto& dependency = nodes_[from].dependency)
      NoteUnlisted(link->listing, link->to, dependency->user);
  }
  for (const Node& node : nodes_) {
    for (const auto& [to, effects] : node.edges) {
      if ((effects & kHasCopy) != 0 && nodes_[to].retained_by.empty())
        nodes_[to].retained_by = node.retained_by;
    }
  }
}

std::set<std::size_t> Graph::Linked(const Node& node, std::string_view type) const {
  std::set<std::size_t> linked;
  for (const Edge& edge : node.edges) {
    if (resources_[edge.to].type == type) linked.insert(edge.to);
  }
  return linked;
}

std::vector<std::size_t> Graph::Find(const Reference& wanted) const {
  const auto agree = [](std::string_view one, std::string_view other) {
    return one.empty() || other.empty() || one == other;
  };
  std::vector<std::size_t> found;
  for (auto [next, end] = by_key_.equal_range(wanted.key); next != end; ++next) {
    const CloudResource& resource = resources_[next->second];
    if (agree(resource.project, wanted.project) && agree(resource.place, wanted.place))
      found.push_back(next->second);
  }
  return found;
}

void Graph::Connect(std::size_t from, std::size_t to, unsigned effects) {
  if (effects == 0 || from == to) return;
  nodes_[from].edges.push_back({to, effects});
  if ((effects & kHasPart) != 0) nodes_[to].whole = from;
}

void Graph::AddUses(const Cloud& cloud, const Cluster& cluster, std::span<const Use> uses) {
  const auto same_user = [](const Use& one, const Use& other) { return one.user == other.user; };
  for (const auto of_user : uses | std::views::chunk_by(same_user)) {
    bool is_known = false;
    for (const Use& use : of_user) {
      for (const Lookup& lookup : cloud.LookupsFor(use, cluster)) {
        AddUse(use, lookup);
        is_known = true;
      }
    }
    const Use& first = of_user.front();
    if (!is_known && !first.driver.empty() && first.origin == Origin::kCreated)
      unknown_storage_[first.driver].push_back(first.user);
  }
}

void Graph::AddUse(const Use& use, const Lookup& lookup) {
  for (const Reference& reference : lookup.alternatives) {
    const std::vector<std::size_t> found = Find(reference);
    for (const std::size_t index : found) {
      Node& node = nodes_[index];
      const Origin origin = std::min(use.origin, lookup.at_most);
      if (!node.dependency || node.dependency->origin < origin)
        node.dependency = {use.user, origin};
      if (use.retains) node.retained_by = use.user;
      if (lookup.is_inner_snapshot) node.inner_snapshot = use.user;
    }
    if (!found.empty()) return;
  }
  if (!lookup.listing.empty()) NoteUnlisted(lookup.listing, lookup.alternatives.front(), use.user);
}

void Graph::SpreadUse(const Cloud& cloud, const Cluster& cluster) {
  // What an object itself says of its resource stands.
  std::vector<bool> is_direct(nodes_.size());
  std::deque<std::pair<std::size_t, Dependency>> pending;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const auto& dependency = nodes_[i].dependency;
    is_direct[i] = dependency.has_value();
    if (dependency) pending.emplace_back(i, *dependency);
  }
  for (; !pending.empty(); pending.pop_front()) {
    const auto [from, through] = pending.front();
    for (const auto& [to, effects] : nodes_[from].edges) {
      if ((effects & kUses) == 0 || is_direct[to]) continue;
      const Origin origin =
          std::min(through.origin, cloud.OriginOf(resources_[to], resources_[from], cluster));
      std::optional<Dependency>& known = nodes_[to].dependency;
      if (known && known->origin >= origin) continue;
      pending.emplace_back(to, known.emplace(through.user, origin));
    }
  }
}

void Graph::NoteUnlisted(std::string_view listing, const Reference& wanted, std::string_view user) {
  if (unlisted_keys_.insert(wanted.key).second)
    unlisted_[listing].push_back(fmt::format("{} ({})", wanted.key, user));
}

}  // namespace clustermark
