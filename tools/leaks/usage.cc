#include "leaks/usage.h"
#include <algorithm>
#include <array>
#include <iterator>
#include <mutex>
#include "base/text.h"
#include "leaks/inventory.h"
#include "model/names.h"

namespace clustermark {
namespace {

using enum CloudKind;

std::string LastSegment(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

// `aws:///us-east-1a/i-0abc` or `gce://project/us-central1-a/name`.
std::optional<CloudReference> InstanceOf(std::string_view provider_id) {
  const std::vector<std::string_view> parts = Split(provider_id, '/');
  if (provider_id.starts_with("aws://")) return CloudReference{kInstance, LastSegment(provider_id)};
  if (!provider_id.starts_with("gce://") || parts.size() != 5) return std::nullopt;
  return CloudReference{kInstance, std::string(parts[4]), std::string(parts[2]),
                        std::string(parts[3])};
}

void ReadMachine(const Object& machine, Usage& usage) {
  const Json root = machine.root().value;
  if (const auto id = machine.Label(kClusterIdLabel); !id.empty()) usage.machine_ids.emplace(id);
  Use use{.user = machine.Describe(), .origin = Origin::kCreated};
  if (const auto instance = InstanceOf(root["spec"]["providerID"].Text())) {
    use.of = *instance;
  } else if (const Json id = root["status"]["providerStatus"]["instanceId"]; id.IsString()) {
    use.of.key = id.Text();
  } else {
    const Json spec = machine.ProviderSpec().value;
    use.of = {kInstance, std::string(machine.Name()), std::string(spec["projectID"].Text()),
              std::string(spec["zone"].Text())};
    use.is_guess = true;
  }
  usage.uses.push_back(std::move(use));
}

void ReadNode(const Object& node, Usage& usage) {
  const auto instance = InstanceOf(node.root().value["spec"]["providerID"].Text());
  if (instance) usage.uses.push_back({*instance, node.Describe(), Origin::kUnclear});
}

void ReadVolume(const Object& volume, Usage& usage) {
  const Json spec = volume.root().value["spec"];
  Origin origin = Origin::kBorrowed;
  if (volume.metadata()["annotations"]["pv.kubernetes.io/provisioned-by"].IsString()) {
    const bool is_kept = spec["persistentVolumeReclaimPolicy"].Text() == "Retain";
    origin = is_kept ? Origin::kUnclear : Origin::kCreated;
  }
  const auto add = [&](Json handle) {
    if (!handle.IsString()) return;
    // An AWS handle, `vol-0abc` or `aws://zone/vol-0abc`, has a name and no more.
    usage.uses.push_back({GcpReference(kVolume, handle.Text()), volume.Describe(), origin});
  };
  const std::string_view driver = spec["csi"]["driver"].Text();
  if (driver == "ebs.csi.aws.com" || driver == "pd.csi.storage.gke.io") {
    add(spec["csi"]["volumeHandle"]);
  }
  add(spec["awsElasticBlockStore"]["volumeID"]);
  add(spec["gcePersistentDisk"]["pdName"]);
}

void ReadService(const Object& service, Usage& usage) {
  for (const Json ingress : service.root().value["status"]["loadBalancer"]["ingress"].Items()) {
    if (!ingress["hostname"].IsString()) {
      usage.report.unchecked.push_back(
          {.message = fmt::format("the balancer of {} has only the address {}, which leaks cannot "
                                  "follow; delete that Service before destroy",
                                  service.Describe(), ingress["ip"].Describe())});
      continue;
    }
    usage.uses.push_back(
        {{kBalancer, Lowercase(ingress["hostname"].Text())}, service.Describe(), Origin::kCreated});
  }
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
    {"", "Service", ReadService},
});

}  // namespace

Result<Usage> FindUsage(ObjectSource&& source) {
  std::vector<Selection> selections;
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
    if (is_covered) usage.kinds_read.emplace(kind.name);
  }
  for (Usage& part : parts | std::views::values) {
    std::ranges::move(part.uses, std::back_inserter(usage.uses));
    usage.machine_ids.merge(part.machine_ids);
    usage.report.Append(std::move(part.report));
  }
  return usage;
}

}  // namespace clustermark
