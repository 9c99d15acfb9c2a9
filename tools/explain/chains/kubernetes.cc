// Kubernetes' own finalizers: storage, definitions and owners; and Pods, which wait for a kubelet.
#include "base/text.h"
#include "explain/chains.h"

namespace clustermark {
namespace {

constexpr const char* kSnapshots = "snapshot.storage.k8s.io";

// A Pod that has no Node yet holds no claim.
std::vector<std::string> ClaimsOfPod(Json pod) {
  std::vector<std::string> claims;
  if (pod["spec"]["nodeName"].Text().empty()) return claims;
  for (const Json volume : pod["spec"]["volumes"].Items()) {
    claims.push_back(
        volume["ephemeral"].IsObject()
            ? fmt::format("{}-{}", pod["metadata"]["name"].Text(), volume["name"].Text())
            : std::string(volume["persistentVolumeClaim"]["claimName"].Text()));
  }
  return claims;
}

std::vector<std::string> VolumeOfAttachment(Json attachment) {
  return {std::string(attachment["spec"]["source"]["persistentVolumeName"].Text())};
}

std::vector<std::string> SourceOfUnreadySnapshot(Json snapshot) {
  if (snapshot["status"]["readyToUse"].IsTrue()) return {};
  return {std::string(snapshot["spec"]["source"]["persistentVolumeClaimName"].Text())};
}

// Nothing if the Pod's Node is ready, or cannot be seen.
std::optional<RootCause> FaultOfNode(const ObjectMeta& pod, std::string_view name,
                                     ClusterView& view) {
  const Presence node = view.Get("", "Node", "", name);
  const std::string command = Kubectl("delete --force --grace-period=0 --wait=false", pod);
  const RepairStep force{
      "Power its machine off first. A Pod that still runs there could corrupt a volume that its "
      "successor uses.",
      command, true};
  if (node.is_absent && !view.api()) {
    return RootCause{fmt::format("Node {} {}.", name, GoneWording(view)),
                     {{"Add every Node to the dump, or explain this on the cluster."}, force}};
  }
  if (node.is_absent) {
    return RootCause{
        fmt::format("Node {} is gone, so no kubelet will confirm that its Pods have stopped.",
                    name),
        {{"Make sure that its machine is off, and remove its Pods.", command}}};
  }
  JsonDocument document;
  const Json ready = node.object ? ConditionOf(node.object->Parse(document), "Ready") : Json();
  if (ready.IsMissing() || ready["status"].Text() == "True") return std::nullopt;
  return RootCause{
      fmt::format("Node {} is not ready, so its kubelet cannot confirm that its Pods have stopped.",
                  name),
      {{"Bring the Node back."}, force}};
}

}  // namespace

void FollowPod(Inquiry& inquiry) {
  const std::string_view node = inquiry.object.root().value["spec"]["nodeName"].Text();
  // A grace period of 0 means that the kubelet has done its part.
  if (node.empty() || inquiry.object.metadata()["deletionGracePeriodSeconds"].Integer() == 0)
    return;
  if (auto fault = FaultOfNode(inquiry.stored.meta, node, inquiry.view)) {
    inquiry.causes.push_back(std::move(*fault));
  } else if (inquiry.stored.meta.deleted_at > inquiry.now) {
    inquiry.causes.push_back(
        {"A Pod is still within its grace period.", {{"Wait for it to stop."}}});
  } else {
    inquiry.causes.push_back(
        {fmt::format("The kubelet on Node {} has not confirmed that its Pods have stopped.", node),
         {{"Read that kubelet's log, for a container that will not stop or a volume that will not "
           "unmount."}}});
  }
}

void FollowClaim(Inquiry& inquiry) {
  const ObjectMeta& claim = inquiry.stored.meta;
  const auto pods = inquiry.Find({"", "Pod", claim.name_space}, ClaimsOfPod, claim.name);
  JsonDocument document;
  for (const StoredObject* const pod : pods) {
    // On a lost Node, deleting it the usual way would only leave it terminating too.
    auto fault =
        pod->meta.deleted_at
            ? std::nullopt
            : FaultOfNode(pod->meta, pod->Parse(document)["spec"]["nodeName"].Text(), inquiry.view);
    if (fault) {
      inquiry.waits.push_back(fmt::format("{}, which uses it", pod->meta.Describe()));
      inquiry.causes.push_back(std::move(*fault));
    } else {
      inquiry.WaitOn(*pod, "uses the claim", Undeleted::kDelete);
    }
  }
}

void FollowVolume(Inquiry& inquiry) {
  const Json claim = inquiry.object.root().value["spec"]["claimRef"];
  const std::string name_space(claim["namespace"].Text());
  if (claim["name"].Text().empty()) return;
  const Presence bound =
      inquiry.Get({"", "PersistentVolumeClaim", name_space}, claim["name"].Text());
  // A later claim of the same name has another volume.
  if (bound.object && IsOneOf(claim["uid"].Text(), {"", bound.object->meta.uid}))
    inquiry.WaitOn(*bound.object, "is bound to the volume", Undeleted::kDecide);
}

void FollowAttachments(Inquiry& inquiry) {
  if (inquiry.object.kind_name() != "PersistentVolume") return;
  inquiry.WaitOnEach(inquiry.Find({"storage.k8s.io", "VolumeAttachment"}, VolumeOfAttachment,
                                  inquiry.stored.meta.name),
                     "attaches the volume", Undeleted::kDecide);
}

void FollowSnapshot(Inquiry& inquiry) {
  inquiry.WaitOnNamed(
      {kSnapshots, "VolumeSnapshotContent"},
      inquiry.object.root().value["status"]["boundVolumeSnapshotContentName"].Text(),
      "is bound to the snapshot", Undeleted::kDecide);
}

void FollowSnapshotSource(Inquiry& inquiry) {
  const ObjectMeta& claim = inquiry.stored.meta;
  inquiry.WaitOnEach(inquiry.Find({kSnapshots, "VolumeSnapshot", claim.name_space},
                                  SourceOfUnreadySnapshot, claim.name),
                     "is still being taken from the claim", Undeleted::kDecide);
}

void FollowDefinition(Inquiry& inquiry) {
  const Json spec = inquiry.object.root().value["spec"];
  inquiry.WaitOnAll({.group = std::string(spec["group"].Text()),
                     .kind = std::string(spec["names"]["kind"].Text()),
                     .metadata_only = true},
                    "is of that kind", Undeleted::kDelete);
}

void FollowForeground(Inquiry& inquiry) {
  const ObjectMeta& owner = inquiry.stored.meta;
  const Contents& contents = inquiry.ContentsOf(owner.name_space);
  for (auto [entry, end] = contents.by_owner.equal_range(owner.uid); entry != end; ++entry) {
    const auto blocks = [&](const StoredObject::Owner& each) {
      return each.uid == owner.uid && each.is_blocked;
    };
    if (std::ranges::any_of(entry->second->owners, blocks))
      inquiry.WaitOn(*entry->second, "is a dependent that its owner waits for", Undeleted::kDecide);
  }
}

void FollowOwned(Inquiry& inquiry) {
  const ObjectMeta& owner = inquiry.stored.meta;
  if (owner.uid.empty()) return;
  const Contents& contents = inquiry.view.ContentsOf(owner.name_space);
  for (auto [entry, end] = contents.by_owner.equal_range(owner.uid); entry != end; ++entry) {
    if (entry->second->meta.deleted_at) inquiry.blockers.push_back(entry->second);
  }
}

}  // namespace clustermark
