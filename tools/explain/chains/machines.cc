// Machines and hosts: their hooks, their drain, and what makes a controller pass them by.
#include "base/text.h"
#include "explain/chains.h"
#include "json/tree.h"
#include "kube/selector.h"
#include "model/names.h"

namespace clustermark {
namespace {

// The Pod's Node, unless a drain would leave the Pod there.
std::vector<std::string> NodeOfEvictedPod(Json pod) {
  const Object object(pod);
  if (!object.Owner("DaemonSet").IsMissing() ||
      object.metadata()["annotations"]["kubernetes.io/config.mirror"].IsString()) {
    return {};
  }
  return {std::string(pod["spec"]["nodeName"].Text())};
}

void AddBudgets(const StoredObject& pod, Inquiry& inquiry) {
  JsonDocument pod_document;
  const Json root = pod.Parse(pod_document);
  const std::string_view phase = root["status"]["phase"].Text();
  if (IsOneOf(phase, {"Succeeded", "Failed"})) return;
  JsonDocument document;
  for (const StoredObject* const stored :
       inquiry.List({"policy", "PodDisruptionBudget", pod.meta.name_space})) {
    const Json budget = stored->Parse(document);
    const Json selector = budget["spec"]["selector"];
    if (selector.IsUnset() || budget["status"]["disruptionsAllowed"].Integer().value_or(0) > 0 ||
        !MatchesSelector(selector, root["metadata"]["labels"])) {
      continue;
    }
    inquiry.waits.push_back(fmt::format("the eviction of {}", pod.meta.Describe()));
    if (phase == "Pending") {
      inquiry.waits.back() +=
          fmt::format(", which {} cannot prevent while it is Pending", stored->meta.Describe());
      continue;
    }
    inquiry.causes.push_back(
        {fmt::format("{} allows no disruption, so a drain cannot evict its Pods.",
                     stored->meta.Describe()),
         {{"Give its workload another healthy replica on another Node, or have its owner relax "
           "it."},
          {"This disrupts what the budget protects.", Kubectl("delete --wait=false", pod.meta),
           true}}});
  }
}

void FollowDrain(Inquiry& inquiry) {
  const Json root = inquiry.object.root().value;
  const std::string node(root["status"]["nodeRef"]["name"].Text());
  const auto skips_drain = [](std::string_view key) {
    return key.ends_with("/exclude-node-draining");
  };
  const auto is_true = [&](std::string_view type) {
    return ConditionOf(root, type)["status"].Text() == "True";
  };
  if (node.empty() || is_true("Drained") || is_true("DrainingSucceeded") ||
      !inquiry.object.metadata()["annotations"].Members(skips_drain).empty()) {
    return;
  }
  const auto pods =
      inquiry.Find({.kind = "Pod", .fields = "spec.nodeName=" + node}, NodeOfEvictedPod, node);
  if (!pods.empty()) inquiry.waits.push_back(fmt::format("Node {} to drain", node));
  for (const StoredObject* const pod : pods) {
    if (pod->meta.deleted_at) {
      inquiry.blockers.push_back(pod);
    } else {
      AddBudgets(*pod, inquiry);
    }
  }
}

void AddHooks(std::string_view stage, Inquiry& inquiry) {
  const std::vector<Field> hooks(std::from_range,
                                 inquiry.object.root()["spec"]["lifecycleHooks"][stage].Items());
  // From the last, so that removing one moves none that a later command names.
  for (const Field& hook : hooks | std::views::reverse) {
    const std::string name = hook.value["name"].Describe();
    const std::string owner = hook.value["owner"].Describe();
    inquiry.waits.push_back(
        fmt::format("the {} hook {}, which {} must remove", stage, name, owner));
    RootCause& cause = inquiry.causes.emplace_back(
        fmt::format("The {} hook {} is still there, and {} must remove it.", stage, name, owner));
    // Without its hook, a master can take etcd's quorum with it.
    if (hook.value["name"].Text() == "EtcdQuorumOperator") {
      cause.steps = {
          {"Add a replacement master. The etcd operator removes the hook once that is a member."}};
      continue;
    }
    const JsonTree patch = {{{"op", "test"},
                             {"path", hook.path.Pointer() + "/name"},
                             {"value", hook.value["name"].Text()}},
                            {{"op", "remove"}, {"path", hook.path.Pointer()}}};
    cause.steps = {{fmt::format("See that {} runs, and what its log says.", owner)},
                   {"This skips whatever the hook was to do first.",
                    fmt::format("{} --type json -p {}", Kubectl("patch", inquiry.stored.meta),
                                ShellWord(DumpJson(patch))),
                    true}};
  }
}

void AddPause(std::string_view annotation, Inquiry& inquiry) {
  if (inquiry.object.metadata()["annotations"][annotation].IsMissing()) return;
  inquiry.waits.push_back(fmt::format("the annotation {} to be removed", annotation));
  inquiry.causes.push_back(
      {fmt::format("Its controller does nothing while the annotation {} is there.", annotation),
       {{"Remove it, unless the pause is still wanted.",
         fmt::format("{} {}-", Kubectl("annotate", inquiry.stored.meta), annotation)}}});
}

std::vector<std::string> SecretsOfHost(Json host) {
  return {std::string(host["spec"]["bmc"]["credentialsName"].Text()),
          std::string(host["spec"]["preprovisioningNetworkDataName"].Text())};
}

}  // namespace

void FollowMachine(Inquiry& inquiry) {
  const Object& machine = inquiry.object;
  std::vector<std::string>& waits = inquiry.waits;
  if (machine.kind() != Kind::kMachine) {
    inquiry.WaitForever("nothing: it works only on Machines");
  } else if (machine.name_space() != kMachineNamespace) {
    inquiry.WaitForever(fmt::format("nothing: it works only in {}", kMachineNamespace));
  } else if (machine.IsMirror()) {
    waits.emplace_back("Cluster API, which is in charge of this Machine");
    inquiry.WaitOnNamed({"cluster.x-k8s.io", "Machine", std::string(kClusterApiNamespace)},
                        machine.Name(), "is in charge of its mirror", Undeleted::kDecide);
  }
  if (!waits.empty()) return;
  if (machine.Label(kClusterIdLabel).empty())
    waits.push_back(fmt::format("the label {}: it ignores a Machine without one", kClusterIdLabel));
  if (!machine.ProviderSpec().value.IsObject())
    waits.emplace_back("a providerSpec: it ignores a Machine without one");
  AddHooks("preDrain", inquiry);
  if (!inquiry.IsAnswered()) FollowDrain(inquiry);
  AddHooks("preTerminate", inquiry);
}

void FollowClusterApiMachine(Inquiry& inquiry) {
  AddPause("cluster.x-k8s.io/paused", inquiry);
  for (const auto& [key, owner] : inquiry.object.metadata()["annotations"].Members()) {
    if (!key.contains(".delete.hook.machine.cluster.x-k8s.io")) continue;
    inquiry.causes.push_back(
        {fmt::format("The hook {} is still there, and {} must remove it.", Quote(key),
                     owner.Describe()),
         {{fmt::format("See that {} runs, and what its log says.", owner.Describe())}}});
  }
  if (!inquiry.IsAnswered()) FollowDrain(inquiry);
}

void FollowHost(Inquiry& inquiry) { AddPause("baremetalhost.metal3.io/paused", inquiry); }

void FollowHostSecret(Inquiry& inquiry) {
  const ObjectMeta& secret = inquiry.stored.meta;
  inquiry.WaitOnEach(
      inquiry.Find({"metal3.io", "BareMetalHost", secret.name_space}, SecretsOfHost, secret.name),
      "needs the Secret", Undeleted::kDecide);
}

}  // namespace clustermark
