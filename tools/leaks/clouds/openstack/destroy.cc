// What the installer's OpenStack destroyer matches, and what it then fails on.
#include "base/text.h"
#include "leaks/clouds/openstack/openstack.h"
#include "model/names.h"

namespace clustermark {
namespace {

class Destroyer {
 public:
  Destroyer(const OpenStack& cloud, const Cluster& cluster)
      : cluster_(cluster), mark_key_(cloud.MarkKey(cluster)) {
    for (const Listing& listing : cloud.Listings(cluster)) {
      if (listing.each) show_command_ = listing.Command();
    }
  }

  Assessment Assess(const CloudResource& resource, const Graph::Node& node) const {
    const std::string_view mark = openstack::MarkOf(resource);
    Assessment result{.ownership = OwnershipOf(resource), .can_be_marked = !mark.empty()};
    result.owned_mark = fmt::format("{}={}", mark, cluster_.id);
    result.reason = MatchByText(resource);
    if (result.reason.empty() && result.ownership.marked) {
      result.reason = "it has the mark " + result.owned_mark;
      result.marks.emplace_back(mark);
    }
    result.is_matched = !result.reason.empty();
    if (!result.is_matched) Explain(resource, result);
    if (!resource.Detail("protected").empty())
      result.obstacle = {"it is protected",
                         "Before destroy, run `openstack image set --unprotected` on it."};
    if (!node.unlisted_holder.empty()) {
      result.obstacle = {
          fmt::format("it is attached to server {}, which no listing shows",
                      Quote(node.unlisted_holder)),
          "Add the listing of servers; if that one is not the cluster's, detach the volume."};
    }
    if (resource.kind == "Image") result.unseen = "the volumes that are clones of an image";
    return result;
  }

 private:
  // Empty unless its name or description gets it deleted. No dash need follow the id.
  std::string MatchByText(const CloudResource& resource) const {
    if (IsOneOf(resource.kind, {"Volume", "ServerGroup"}) && resource.name.starts_with(cluster_.id))
      return fmt::format("its name starts with {}", cluster_.id);
    if (resource.type == openstack::kBalancer &&
        resource.Detail("description").contains(cluster_.id))
      return "its description contains the cluster's id";
    return "";
  }

  void Explain(const CloudResource& resource, Assessment& result) const {
    result.reason = "it has no mark that destroy matches";
    if (resource.kind == "ServerGroup") result.reason = "it has no name that destroy matches";
    if (resource.type == openstack::kBalancer) {
      result.reason = "its description does not contain the cluster's id";
      if (resource.entry == CloudResource::Entry::kFull) return;
      result.reason = "its description is in no listing";
      result.doubt =
          fmt::format("destroy goes by a balancer's description; add `{}`", show_command_);
    } else if (result.can_be_marked && !resource.tags) {
      result.reason = "its marks are in no listing";
      result.doubt = "the listing has no tags or properties; make it with --long";
    }
  }

  Ownership OwnershipOf(const CloudResource& resource) const {
    const std::string_view mark = openstack::MarkOf(resource);
    const std::string_view controllers = openstack::ControllersCluster(resource);
    const bool has_prefix = resource.name.starts_with(cluster_.id + "-");
    Ownership ownership{
        .shared = resource.TagValue(mark_key_) == "shared",
        .has_known_name = controllers == cluster_.id || resource.name.starts_with("lb-sg-") ||
                          (has_prefix && (resource.kind != "Volume" ||
                                          HasInstallersName(resource.name, cluster_.id))),
        .is_infrastructure = IsOneOf(resource.kind, {"Network", "Subnet", "Router", "Image"}) ||
                             (resource.kind == "SecurityGroup" && resource.name == "default")};
    if (controllers == cluster_.id) ownership.hint = "the cloud controller's text for this cluster";
    if (IsOneOf(resource.kind, {"Server", "Port"}) && HasInstallersName(resource.name, cluster_.id))
      ownership.hint = "the name of one of the cluster's";
    if (!resource.tags) return ownership;
    for (const auto& [key, value] : *resource.tags) {
      if (!IsOneOf(key, {kOpenStackMark, openstack::kCsiMark})) continue;
      if (value != cluster_.id) {
        if (key == mark) ownership.foreign.emplace_back(key, value);
      } else if (key == mark) {
        ownership.marked = true;
      } else {
        ownership.hint = "a mark that destroy does not match on this kind";
      }
    }
    return ownership;
  }

  const Cluster& cluster_;
  const std::string mark_key_;
  std::string show_command_;
};

// To empty a network of its own, destroy deletes any Service's balancer there, with its addresses.
void MatchLeftBalancer(std::size_t index, const Graph& graph, std::vector<Assessment>& results) {
  const std::vector<Graph::Edge>& edges = graph.nodes()[index].edges;
  const auto is_doomed_network = [&](const Graph::Edge& edge) {
    return graph.resources()[edge.to].kind == "Network" && results[edge.to].is_matched;
  };
  if (results[index].is_matched || std::ranges::none_of(edges, is_doomed_network) ||
      !graph.resources()[index].Detail("description").starts_with(openstack::kServiceDescription))
    return;
  results[index].is_matched = true;
  results[index].reason = "it is a Service's balancer in the cluster's network";
  for (const auto& [to, effects] : edges) {
    if (graph.resources()[to].kind != "FloatingIP" || results[to].is_matched) continue;
    results[to].is_matched = true;
    results[to].reason = "it is the address of a Service's balancer in the cluster's network";
  }
}

}  // namespace

std::vector<Assessment> OpenStack::Assess(const Graph& graph, const Cluster& cluster) const {
  const Destroyer destroyer(*this, cluster);
  std::vector<Assessment> results;
  results.reserve(graph.resources().size());
  for (const auto& [resource, node] : std::views::zip(graph.resources(), graph.nodes()))
    results.push_back(destroyer.Assess(resource, node));
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (graph.resources()[i].type == openstack::kBalancer) MatchLeftBalancer(i, graph, results);
  }
  return results;
}

}  // namespace clustermark
