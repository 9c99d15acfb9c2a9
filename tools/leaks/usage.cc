#include "leaks/usage.h"
#include <iterator>
#include <mutex>
#include "base/text.h"
#include "model/names.h"

namespace clustermark {
namespace {

using enum Use::Kind;

std::string TextOf(Json value) { return std::string(value.Text()); }

void ReadMachine(const Object& machine, Usage& usage) {
  const Json root = machine.root().value;
  const Json spec = machine.ProviderSpec().value;
  if (const auto id = machine.Label(kClusterIdLabel); !id.empty()) usage.machine_ids.emplace(id);
  usage.uses.push_back({.kind = kInstance,
                        .user = machine.Describe(),
                        .handle = TextOf(root["spec"]["providerID"]),
                        .name = std::string(machine.Name()),
                        .instance_id = TextOf(root["status"]["providerStatus"]["instanceId"]),
                        .project = TextOf(spec["projectID"]),
                        .zone = TextOf(spec["zone"])});
}

void ReadNode(const Object& node, Usage& usage) {
  usage.uses.push_back({kInstance, node.Describe(), Origin::kUnclear,
                        TextOf(node.root().value["spec"]["providerID"])});
}

void ReadVolume(const Object& volume, Usage& usage) {
  const Json spec = volume.root().value["spec"];
  const bool is_provisioned =
      volume.metadata()["annotations"]["pv.kubernetes.io/provisioned-by"].IsString();
  const auto add = [&](Json handle, std::string_view driver) {
    if (!handle.IsString()) return;
    usage.uses.push_back({kVolume, volume.Describe(),
                          is_provisioned ? Origin::kCreated : Origin::kBorrowed, TextOf(handle),
                          std::string(driver),
                          spec["persistentVolumeReclaimPolicy"].Text() == "Retain"});
  };
  const Json attributes = spec["csi"]["volumeAttributes"];
  add(attributes["bucketName"].IsString() ? attributes["bucketName"] : spec["csi"]["volumeHandle"],
      spec["csi"]["driver"].Text());
  add(attributes["server"], "nfs");
  add(spec["nfs"]["server"], "nfs");
  add(spec["awsElasticBlockStore"]["volumeID"], "awsElasticBlockStore");
  add(spec["gcePersistentDisk"]["pdName"], "gcePersistentDisk");
  add(spec["azureDisk"]["diskURI"], "azureDisk");
  add(spec["cinder"]["volumeID"], "cinder");
  add(spec["vsphereVolume"]["volumePath"], "vsphereVolume");
}

void ReadSnapshot(const Object& content, Usage& usage) {
  const Json spec = content.root().value["spec"];
  const Json imported = spec["source"]["snapshotHandle"];
  const Json handle =
      imported.IsString() ? imported : content.root().value["status"]["snapshotHandle"];
  if (!handle.IsString()) return;
  usage.uses.push_back({kSnapshot, content.Describe(),
                        imported.IsString() ? Origin::kBorrowed : Origin::kCreated, TextOf(handle),
                        TextOf(spec["driver"]), spec["deletionPolicy"].Text() == "Retain"});
}

void ReadBalancers(const Object& object, Usage& usage) {
  const Json root = object.root().value;
  std::vector<Json> addresses(std::from_range, root["status"]["loadBalancer"]["ingress"].Items());
  // A balancer that never became ready has no address, but may have parts.
  if (addresses.empty() && object.MakesCloudResources()) addresses.emplace_back();
  for (const Json address : addresses) {
    usage.uses.push_back({.kind = object.kind_name() == "Service" ? kService : kIngress,
                          .user = object.Describe(),
                          .handle = Lowercase(address["hostname"].Text()),
                          .ip = TextOf(address["ip"]),
                          .uid = TextOf(object.metadata()["uid"]),
                          .name_space = TextOf(object.metadata()["namespace"]),
                          .name = std::string(object.Name())});
  }
}

void ReadVersion(const Object& version, Usage& usage) {
  usage.cluster_uuid = version.root().value["spec"]["clusterID"].Text();
}

// ccoctl serves the issuer from a bucket `NAME-oidc`, which is in the URL's host or path.
void ReadAuthentication(const Object& authentication, Usage& usage) {
  const std::string_view issuer =
      authentication.root().value["spec"]["serviceAccountIssuer"].Text();
  if (!issuer.contains("-oidc")) return;
  const std::string_view start = issuer.substr(0, issuer.rfind("-oidc"));
  usage.ccoctl_name = LastSegment(start);
}

struct UserKind {
  std::string_view group;
  std::string_view name;
  void (*read)(const Object&, Usage&);
};

constexpr auto kUserKinds = std::to_array<UserKind>({
    {"machine.openshift.io", "Machine", ReadMachine},
    {"", "Node", ReadNode},
    {"", "PersistentVolume", ReadVolume},
    {"snapshot.storage.k8s.io", "VolumeSnapshotContent", ReadSnapshot},
    {"", "Service", ReadBalancers},
    {"networking.k8s.io", "Ingress", ReadBalancers},
    {"config.openshift.io", "ClusterVersion", ReadVersion},
    {"config.openshift.io", "Authentication", ReadAuthentication},
});

}  // namespace

Result<Usage> FindUsage(ObjectSource&& source) {
  std::vector<Selection> selections;
  selections.reserve(kUserKinds.size());
  for (const UserKind& kind : kUserKinds) selections.push_back({kind.group, kind.name});
  std::mutex mutex;
  std::map<std::size_t, Usage> parts;
  const auto read = source.Read(selections, [&](const SourcedObject& sourced) {
    for (const auto& [group, name, read_object] : kUserKinds) {
      if (sourced.object.kind_name() != name || sourced.object.group() != group) continue;
      const std::scoped_lock lock(mutex);
      read_object(sourced.object, parts[sourced.part]);
    }
  });
  if (!read) return Propagate(read);
  Usage usage{.report = read->report};
  for (const auto& [kind, is_covered] : std::views::zip(kUserKinds, read->covers)) {
    if (kind.group == "config.openshift.io") continue;
    if (!is_covered) usage.kinds_unread.push_back(kind.name);
    usage.has_read_any = usage.has_read_any || is_covered;
    if (is_covered && (kind.read == ReadMachine || kind.read == ReadNode))
      usage.knows_instances = usage.report.errors.empty();
  }
  for (Usage& part : parts | std::views::values) {
    std::ranges::move(part.uses, std::back_inserter(usage.uses));
    usage.machine_ids.merge(part.machine_ids);
    if (!part.cluster_uuid.empty()) usage.cluster_uuid = part.cluster_uuid;
    if (!part.ccoctl_name.empty()) usage.ccoctl_name = part.ccoctl_name;
  }
  return usage;
}

}  // namespace clustermark
