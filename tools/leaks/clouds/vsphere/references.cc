// How a cluster's objects refer to vSphere's, and the commands that tag them.
#include "base/text.h"
#include "leaks/clouds/vsphere/vsphere.h"
#include "model/names.h"

namespace clustermark {

std::vector<Lookup> VSphere::LookupsFor(const Use& use, const Cluster& /*cluster*/) const {
  constexpr std::string_view kScheme = "vsphere://";
  if (use.kind == Use::Kind::kInstance && use.handle.starts_with(kScheme))
    return {{{{"uuid " + Lowercase(use.handle.substr(kScheme.size()))}}, "machines"}};
  if (use.kind == Use::Kind::kInstance) return {{{{"name " + use.name}}, "", Origin::kUnclear}};
  if (use.driver != "csi.vsphere.vmware.com" && use.driver != "vsphereVolume") return {};
  if (use.kind == Use::Kind::kVolume) return {{{{use.handle}}, "volumes"}};
  // A snapshot's handle is `VOLUME+SNAPSHOT`.
  return {{.alternatives = {{use.handle.substr(0, use.handle.find('+'))}},
           .listing = "volumes",
           .is_inner_snapshot = true}};
}

Origin VSphere::OriginOf(const CloudResource& /*used*/, const CloudResource& /*through*/,
                         const Cluster& /*cluster*/) const {
  return Origin::kBorrowed;
}

std::vector<std::string> VSphere::TagCommand(const CloudResource& resource, const Cluster& cluster,
                                             const Tag& tag) const {
  const bool attaches = tag.value == kOwned;
  if (!IsOneOf(resource.type, {"VirtualMachine", "Folder"}) || (!attaches && !tag.value.empty()))
    return {};
  const std::string name(attaches ? cluster.id : tag.key);
  return {"govc", attaches ? "tags.attach" : "tags.detach",
          "-c",   std::string(vsphere::kCategoryPrefix) + name,
          name,   resource.id};
}

}  // namespace clustermark
