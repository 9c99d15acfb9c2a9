// How a cluster's objects refer to Google Cloud's resources, and the commands that label them.
#include <fmt/ranges.h>
#include <openssl/evp.h>
#include "base/text.h"
#include "leaks/clouds/gcp/gcp.h"

namespace clustermark {
namespace {

std::vector<Lookup> InstanceLookups(const Use& use) {
  // gce://PROJECT/ZONE/NAME
  const std::vector<std::string_view> parts = Split(use.handle, '/');
  if (use.handle.starts_with("gce://") && parts.size() == 5)
    return {
        {{{fmt::format("instances/{}", parts[4]), std::string(parts[2]), std::string(parts[3])}},
         "instances"}};
  if (use.name.empty()) return {};
  return {{{{"instances/" + use.name, use.project, use.zone}}}};
}

// modeInstance/LOCATION/NAME/SHARE, or modeMultishare/CLASS/PROJECT/LOCATION/NAME/SHARE.
std::vector<Lookup> FilestoreLookups(const Use& use) {
  if (use.kind == Use::Kind::kSnapshot) return {{{gcp::ReferenceTo(use.handle)}, "filestores"}};
  const std::vector<std::string_view> parts = Split(use.handle, '/');
  if (parts.size() < 4) return {};
  return {{{{fmt::format("filestores/{}", parts.end()[-2]), "", std::string(parts.end()[-3])}},
           "filestores"}};
}

std::vector<Lookup> BalancerLookups(const Use& use) {
  const std::string name = BalancerName(use.uid);
  // OpenShift's own router serves an Ingress, unless a rule turns out to have its address.
  if (use.kind == Use::Kind::kIngress || name.empty()) {
    if (use.ip.empty()) return {};
    return {{{{use.ip}}, use.kind == Use::Kind::kService ? "balancers" : ""}};
  }
  std::vector<Lookup> lookups = {{{{"forwardingRules/" + name}}}};
  if (!use.ip.empty()) {
    lookups[0].alternatives.push_back({use.ip});
    lookups[0].listing = "balancers";
  }
  for (Reference& part : gcp::PartsOfBalancer(name, "")) lookups.push_back({{std::move(part)}});
  return lookups;
}

}  // namespace

Reference gcp::ReferenceTo(std::string_view link) {
  const std::vector<std::string_view> segments = Split(link, '/');
  if (segments.size() < 2) return {};
  Reference reference;
  std::string_view collection = segments.end()[-2];
  for (std::size_t i = 0; i + 2 < segments.size(); ++i) {
    // The CSI driver writes this for a volume of the older plug-in.
    const std::string_view next = segments[i + 1] == "UNSPECIFIED" ? "" : segments[i + 1];
    if (segments[i] == "projects") reference.project = next;
    if (segments[i] == "zones" || segments[i] == "regions" || segments[i] == "locations")
      reference.place = next;
    if (segments[i] == "global") reference.place = "global";
    if (segments[i] == "locations" && collection == "instances") collection = "filestores";
  }
  reference.key = fmt::format("{}/{}", collection, segments.back());
  return reference;
}

std::string_view gcp::BalancerNameIn(std::string_view text) {
  for (auto start = text.find('a'); start != std::string_view::npos;
       start = text.find('a', start + 1)) {
    const std::string_view run = text.substr(start, 51);
    const std::string_view name = run.substr(0, run.find_first_not_of("0123456789abcdef"));
    if (name.size() > 30) return name;
  }
  return {};
}

std::string gcp::ControllerHash(std::string_view id) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  EVP_Q_digest(nullptr, "MD5", "-fips", id.data(), id.size(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(8), ""));
}

std::vector<Reference> gcp::PartsOfBalancer(std::string_view name, const std::string& project) {
  std::vector<Reference> parts;
  for (const char* pattern :
       {"targetPools/{}", "backendServices/{}", "addresses/{}", "healthChecks/{}",
        "httpHealthChecks/{}", "firewalls/{}", "firewalls/{}-hc", "firewalls/k8s-fw-{}",
        "firewalls/k8s-{}-http-hc"}) {
    parts.push_back({fmt::format(fmt::runtime(pattern), name), project});
  }
  return parts;
}

std::vector<Lookup> Gcp::LookupsFor(const Use& use, const Cluster& /*cluster*/) const {
  if (use.kind == Use::Kind::kInstance) return InstanceLookups(use);
  if (use.kind == Use::Kind::kService || use.kind == Use::Kind::kIngress)
    return BalancerLookups(use);
  if (use.driver == "filestore.csi.storage.gke.io") return FilestoreLookups(use);
  if (use.driver == "gcePersistentDisk") return {{{{"disks/" + use.handle}}, "disks"}};
  // A bucket may be another project's.
  if (use.driver == "gcsfuse.csi.storage.gke.io")
    return {{{{"buckets/" + use.handle.substr(0, use.handle.find(':'))}}, "", Origin::kBorrowed}};
  if (use.driver != "pd.csi.storage.gke.io") return {};
  return {{{gcp::ReferenceTo(use.handle)}, use.kind == Use::Kind::kVolume ? "disks" : "snapshots"}};
}

Origin Gcp::OriginOf(const CloudResource& used, const CloudResource& through,
                     const Cluster& /*cluster*/) const {
  if (used.name.starts_with("k8s-") || !gcp::BalancerNameIn(used.name).empty())
    return Origin::kCreated;
  // An instance's own disks have its name, with a number after the first.
  const bool is_numbered = used.name.starts_with(through.name + "-") &&
                           used.name.find_last_not_of("0123456789") == through.name.size();
  return used.type == "disks" && (used.name == through.name || is_numbered) ? Origin::kCreated
                                                                            : Origin::kBorrowed;
}

std::vector<std::string> Gcp::TagCommand(const CloudResource& resource, const Cluster& /*cluster*/,
                                         const Tag& tag) const {
  const bool adds = !tag.value.empty();
  const bool is_filestore = resource.type == "filestores";
  std::vector<std::string> words = {"gcloud", "compute", resource.type,
                                    adds ? "add-labels" : "remove-labels", resource.name};
  if (is_filestore) {
    words = {"gcloud", "filestore", "instances", "update", resource.name};
  } else if (!std::ranges::contains(std::array{"instances", "disks", "snapshots", "images"},
                                    resource.type)) {
    return {};
  }
  if (!resource.project.empty()) words.insert(words.end(), {"--project", resource.project});
  if (!resource.place.empty() && resource.place != "global") {
    const char* const scope = resource.Detail("regional").empty() ? "--zone" : "--region";
    words.insert(words.end(), {is_filestore ? "--location" : scope, resource.place});
  }
  const char* const filestore_flag = adds ? "--update-labels" : "--remove-labels";
  words.insert(words.end(),
               {is_filestore ? filestore_flag : "--labels",
                adds ? fmt::format("{}={}", tag.key, tag.value) : std::string(tag.key)});
  return words;
}

}  // namespace clustermark
