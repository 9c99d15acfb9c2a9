#include "install/uninstall.h"

#include <algorithm>
#include <ranges>

#include "base/text.h"
#include "kube/writes.h"
#include "model/names.h"
#include "system/threads.h"

namespace clustermark {
namespace {

using namespace std::chrono_literals;

bool IsServer(const ObjectMeta& object) { return object.resource == DeploymentKind(); }

std::vector<ObjectMeta> Servers(const InstalledObjects& installation) {
  return installation.installed | std::views::filter(IsServer) | std::ranges::to<std::vector>();
}

std::vector<ObjectMeta> TheRest(const InstalledObjects& installation) {
  std::vector<ObjectMeta> rest = installation.installed;
  std::erase_if(rest, IsServer);
  // cert-manager would make a Secret again while its Certificate lasts.
  std::ranges::stable_sort(
      rest, {}, [](const ObjectMeta& object) { return object.resource.kind == "Secret"; });
  return rest;
}

// A deletion that a finalizer holds, or that a GitOps controller undoes, has removed nothing.
Result<> ConfirmGone(KubeApi& client, const ObjectMeta& object) {
  for (auto waited = 0ms;; waited += 250ms) {
    const auto current = client.Get(object.Path());
    if (!current) {
      if (current.error().NotFound()) return {};
      return Fail("cannot read {} back: {}", object.Describe(), current.error().message);
    }
    const ObjectMeta now = ObjectMeta::Of(object.resource, current->root());
    if (now.uid != object.uid) {
      return Fail("something, such as a GitOps controller, has made {} again; stop it",
                  object.Describe());
    }
    if (waited >= 5s) {
      return Fail("{} is still held by {}; `clustermark explain` says why", object.Describe(),
                  FirstFew(now.finalizers, 5));
    }
    Sleep({}, 250ms);
  }
}

Result<> DeleteAll(KubeApi& client, const std::vector<ObjectMeta>& objects) {
  for (const ObjectMeta& object : objects) {
    const auto deleted = Delete(client, object);
    if (!deleted) return Fail("cannot delete {}: {}", object.Describe(), deleted.error().message);
    if (auto gone = ConfirmGone(client, object); !gone) return gone;
  }
  return {};
}

// A server that still ran would put its finalizer back. A pod on a dead node never goes, so the
// wait is bounded, and the search that follows is what decides.
void AwaitPodsGone(KubeApi& client, const std::string& name_space) {
  const Query pods{.resource = {"v1", "Pod", "pods"},
                   .name_space = name_space,
                   .labels = fmt::format("{}={}", kAppLabel, kAppName),
                   .fields = "status.phase=Running",
                   .metadata_only = true};
  for (auto waited = 0ms; waited < 45s; waited += 500ms) {
    bool any = false;
    if (!client.List(pods, [&](Json) { any = true; }) || !any) return;
    Sleep({}, 500ms);
  }
}

Result<> Release(KubeApi& client, const std::vector<ObjectMeta>& held) {
  std::vector<ApiResult<bool>> outcomes(held.size());
  ParallelFor(held.size(), kCallsAtOnce, [&](std::size_t i) {
    outcomes[i] = RemoveFinalizer(client, held[i], kTeardownFinalizer);
  });
  for (const auto& [object, outcome] : std::views::zip(held, outcomes)) {
    if (outcome) continue;
    return Fail("cannot remove {} from {}: {}", kTeardownFinalizer, object.Describe(),
                outcome.error().message);
  }
  return {};
}

// Until a fresh search finds none: more may have been added after the plan was made.
Result<InstalledObjects> ReleaseAll(KubeApi& client, std::vector<ObjectMeta> held) {
  constexpr int kMostRounds = 3;
  for (int round = 0; round < kMostRounds; ++round) {
    if (const auto released = Release(client, held); !released) return Propagate(released);
    // Time for a server that runs outside the cluster to show itself.
    if (!held.empty()) Sleep({}, 500ms);
    auto found = FindInstalledObjects(client);
    if (!found) return Propagate(found);
    if (found->held.empty()) return found;
    held = std::move(found->held);
  }
  return Fail("{} keeps coming back on {}, so a clustermark server is still running; stop it",
              kTeardownFinalizer, held.front().Describe());
}

}  // namespace

Printout DescribeUninstall(const InstalledObjects& installation) {
  Printout plan;
  const auto add = [&](std::string_view step, const std::vector<ObjectMeta>& objects) {
    if (!objects.empty()) plan.Line("{}:", step);
    for (const ObjectMeta& object : objects) plan.Line("  {}", object.Describe());
  };
  add("Unregister", installation.registrations);
  add("Stop", Servers(installation));
  add(fmt::format("Remove the finalizer {} from", kTeardownFinalizer), installation.held);
  add("Delete", TheRest(installation));
  return plan;
}

Result<std::vector<ListFailure>> Uninstall(KubeApi& client, const InstalledObjects& installation,
                                           const std::function<void(std::string_view)>& say) {
  if (const auto done = DeleteAll(client, installation.registrations); !done)
    return Propagate(done);
  say("Unregistered the webhooks.");
  if (const auto done = DeleteAll(client, Servers(installation)); !done) return Propagate(done);
  // By any of its objects, since an interrupted run may have deleted the Deployment.
  for (const ObjectMeta& object : installation.installed) {
    if (object.resource.kind == "ServiceAccount") AwaitPodsGone(client, object.name_space);
  }
  say("The chart's server is gone.");
  const auto remaining = ReleaseAll(client, installation.held);
  if (!remaining) return Propagate(remaining);
  if (!remaining->registrations.empty()) {
    return Fail(
        "something, such as a GitOps controller, has registered the webhooks again; stop it");
  }
  say(fmt::format("No object that could be listed has {}.", kTeardownFinalizer));
  if (const auto done = DeleteAll(client, TheRest(*remaining)); !done) return Propagate(done);
  say("Deleted the rest. The namespace, marks and other controllers' finalizers stay.");
  return remaining->list_failures;
}

}  // namespace clustermark
