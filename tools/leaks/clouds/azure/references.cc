// How a cluster's objects refer to Azure resources, and the command that tags them.
#include "base/text.h"
#include "leaks/clouds/azure/azure.h"
#include "model/names.h"

namespace clustermark {

std::string Azure::MarkKey(const Cluster& cluster) const {
  return std::string(kAzureMark) + Lowercase(cluster.id);
}

std::vector<Lookup> Azure::LookupsFor(const Use& use, const Cluster& cluster) const {
  const std::string handle = Lowercase(use.handle);
  if (use.kind == Use::Kind::kService) {
    // An internal balancer has no address of its own, so none need be listed.
    return {{{{fmt::format("service {} {}/{}", cluster.id, use.name_space, use.name)}}},
            {{{use.ip}}, "", Origin::kBorrowed}};
  }
  if (use.driver == "file.csi.azure.com" && use.kind == Use::Kind::kVolume) {
    // The handle is `group#account#share#...`. The driver makes shares in any account.
    const std::vector<std::string_view> parts = Split(handle, '#');
    if (parts.size() < 2) return {};
    return {{{{fmt::format("storage {}", parts[1])}}, "resources", Origin::kBorrowed}};
  }
  // A providerID is `azure://` and the machine's id. A disk's and a snapshot's handle is its id.
  const std::size_t start = handle.find("/subscriptions/");
  if (start == std::string::npos) return {};
  return {{{{handle.substr(start)}}, "resources"}};
}

Origin Azure::OriginOf(const CloudResource& used, const CloudResource& through,
                       const Cluster& /*cluster*/) const {
  // The provider names a Machine's disks after it.
  return used.name.starts_with(through.name + "_") ? Origin::kCreated : Origin::kBorrowed;
}

std::vector<std::string> Azure::TagCommand(const CloudResource& resource,
                                           const Cluster& /*cluster*/, const Tag& tag) const {
  // An owned tag changes nothing for destroy.
  if (tag.value.empty() || tag.value == kOwned) return {};
  return {"az",
          "tag",
          "update",
          "--resource-id",
          resource.id,
          "--operation",
          "Merge",
          "--tags",
          fmt::format("{}={}", tag.key, tag.value)};
}

}  // namespace clustermark
