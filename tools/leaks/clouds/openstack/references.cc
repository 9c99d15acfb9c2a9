// How a cluster's objects refer to OpenStack resources, and the commands that mark them.
#include "base/text.h"
#include "leaks/clouds/openstack/openstack.h"
#include "model/names.h"

namespace clustermark {
namespace {

std::vector<Lookup> ServiceLookups(const Use& use, const Cluster& cluster) {
  Lookup balancer{.listing = use.ip.empty() ? "" : "balancers"};
  // The cloud controller of older clusters was not told the id.
  for (const std::string_view owner :
       {std::string_view(cluster.id), std::string_view("kubernetes")})
    balancer.alternatives.push_back(
        {fmt::format("balancer kube_service_{}_{}_{}", owner, use.name_space, use.name)});
  if (use.ip.empty()) return {balancer};
  // An internal balancer has no floating IP.
  const Reference internal{"vip " + use.ip};
  balancer.alternatives.push_back(internal);
  return {balancer, {{{"address " + use.ip}, internal}, "floating-ips"}};
}

}  // namespace

std::vector<Lookup> OpenStack::LookupsFor(const Use& use, const Cluster& cluster) const {
  if (use.kind == Use::Kind::kService) return ServiceLookups(use, cluster);
  // openstack:///UUID, or openstack://REGION/UUID
  if (use.kind == Use::Kind::kInstance && use.handle.starts_with("openstack://"))
    return {{{{use.handle.substr(use.handle.rfind('/') + 1)}}, "servers"}};
  if (use.kind == Use::Kind::kInstance) return {{{{use.name}}, "", Origin::kUnclear}};
  if (use.driver != "cinder.csi.openstack.org" && use.driver != "cinder") return {};
  return {{{{use.handle}}, use.kind == Use::Kind::kVolume ? "volumes" : "snapshots"}};
}

Origin OpenStack::OriginOf(const CloudResource& used, const CloudResource& through,
                           const Cluster& /*cluster*/) const {
  // The provider names a server's ports and volumes after it.
  const bool is_named_after = through.is_instance && used.name.starts_with(through.name);
  return is_named_after || !openstack::ControllersCluster(used).empty() ? Origin::kCreated
                                                                        : Origin::kBorrowed;
}

std::vector<std::string> OpenStack::TagCommand(const CloudResource& resource,
                                               const Cluster& cluster, const Tag& tag) const {
  const std::string_view mark = openstack::MarkOf(resource);
  if (mark.empty() || !resource.tags) return {};
  const bool has_properties = openstack::HasProperties(resource);
  std::string word = tag.value == kOwned ? fmt::format("{}={}", mark, cluster.id)
                                         : fmt::format("{}={}", tag.key, tag.value);
  if (tag.value.empty()) {
    // Of several tags with one key, it is not known which is meant.
    if (std::ranges::count(*resource.tags | std::views::keys, tag.key) != 1) return {};
    word = has_properties ? std::string(tag.key)
                          : word.append(resource.TagValue(tag.key).value_or(""));
    if (Printable(word) != word) return {};
  }
  std::vector<std::string> words = openstack::Client(cluster);
  words.append_range(Words(resource.type));
  words.insert(words.end(), {tag.value.empty() ? "unset" : "set",
                             has_properties ? "--property" : "--tag", word, resource.id});
  return words;
}

}  // namespace clustermark
