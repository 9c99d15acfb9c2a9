#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "explain/explain.h"
#include "explain/target.h"
#include "kube/writes.h"
#include "system/threads.h"

namespace clustermark {
namespace {

class ReleaseCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({"OBJECT", "", "Each as KIND/NAME, or a KIND and then names", true}, words_);
    flags.Add({"-n,--namespace", "NAME", "The objects' namespace"}, place_.name_space);
    flags.AddSwitch("--all", "Each terminating object of the KIND in the namespace", all_);
    DefineKubeFlags(flags, kube_);
    flags.Add({"--finalizer", "NAME", "The one finalizer to remove", true}, finalizer_);
    flags.AddSwitch("--yes", "Remove it, instead of printing the plan", yes_);
    return {"release", "Remove one finalizer from terminating objects",
            "clustermark release machine/worker-a --finalizer machine.machine.openshift.io --yes\n"
            "clustermark release widgets --all -n team-a --finalizer example.com/cleanup"};
  }

  Result<Exit> Run() override {
    const auto client = KubeClient::Connect(kube_);
    if (!client) return Propagate(client);
    place_.default_namespace = (*client)->default_namespace();
    const auto view = ViewOfCluster(**client);
    if (!view) return Propagate(view);
    const auto objects = all_ ? FindAll(**view) : FindNamed(**view);
    if (!objects) return Propagate(objects);
    PrintPlan(**view, *objects);
    const auto confirmed = ConfirmPlan(yes_);
    if (!confirmed) return Propagate(confirmed);
    return *confirmed ? Release(**client, *objects) : Exit::kClean;
  }

 private:
  Result<StoredObjects> FindAll(ClusterView& view) const {
    if (words_.size() != 1 || words_.front().contains('/'))
      return Fail("--all takes one KIND, and no name");
    auto objects = FindAllOfKind(view, words_.front(), place_);
    if (!objects) return objects;
    std::erase_if(*objects, [&](const StoredObject* each) {
      return !each->meta.deleted_at || !each->meta.Has(finalizer_);
    });
    if (!objects->empty()) return objects;
    return Fail("no terminating {} in that namespace has the finalizer {}", words_.front(),
                Quote(finalizer_));
  }

  // Fails unless every one can be released.
  Result<StoredObjects> FindNamed(ClusterView& view) const {
    StoredObjects objects;
    for (const std::string& reference : AsReferences(words_)) {
      const auto object = FindTarget(view, reference, place_);
      if (!object) return Propagate(object);
      if (const auto allowed = CheckReleasable(**object); !allowed) return Propagate(allowed);
      if (!std::ranges::contains(objects, *object)) objects.push_back(*object);
    }
    return objects;
  }

  Result<> CheckReleasable(const StoredObject& stored) const {
    const ObjectMeta& object = stored.meta;
    if (!object.deleted_at)
      return Fail("{} is not being deleted, and release acts only on what is", object.Describe());
    if (object.Has(finalizer_)) return {};
    const bool is_namespace = stored.Is("", "Namespace");
    if (is_namespace && finalizer_ == "kubernetes") {
      return Fail(
          "forcing that one would leave the namespace's objects in etcd; release those instead, "
          "as `clustermark explain {}` shows",
          TargetArguments(object));
    }
    JsonDocument document;
    if (is_namespace && stored.Parse(document)["spec"]["finalizers"].HasItem(finalizer_)) return {};
    return Fail(
        "{} has no finalizer {}; it has {}", object.Describe(), Quote(finalizer_),
        object.finalizers.empty() ? "none" : fmt::to_string(fmt::join(object.finalizers, ", ")));
  }

  void PrintPlan(ClusterView& view, const StoredObjects& objects) const {
    Explanation explanation(view,
                            {.now = std::chrono::system_clock::now(), .sends_dry_runs = false});
    const bool is_one = objects.size() == 1;
    PrintLine(
        "Remove the finalizer {} from {}", finalizer_,
        is_one ? objects.front()->meta.Describe() + "." : Count(objects.size(), "object") + ":");
    for (const StoredObject* const object : objects) {
      if (!is_one) PrintLine("  {}", object->meta.Describe());
      const StuckObject& stuck = explanation.objects()[explanation.Explain(*object)];
      const std::string_view indent = is_one ? "  " : "    ";
      for (const Statement& statement : stuck.statements)
        PrintLine("{}It says {}", indent, statement.text);
      if (stuck.waits_on.empty()) continue;
      PrintLine("{}It still waits for {}, such as {}.", indent,
                Count(stuck.waits_on.size(), "object"),
                explanation.objects()[stuck.waits_on.front()].meta().Describe());
    }
    PrintLine("  Cleared by: {}", Controllers(view).Of(*objects.front(), finalizer_).description);
    PrintLine("  May leak: {}", WhatLeaks(finalizer_));
  }

  Result<Exit> Release(KubeApi& client, const StoredObjects& objects) const {
    std::vector<ApiResult<bool>> outcomes(objects.size());
    ParallelFor(objects.size(), kCallsAtOnce, [&](std::size_t i) {
      outcomes[i] = RemoveFinalizer(client, objects[i]->meta, finalizer_);
    });
    std::size_t failed = 0;
    for (const auto& [object, outcome] : std::views::zip(objects, outcomes)) {
      if (outcome) continue;
      PrintErrorLine("error: cannot remove it from {}: {}", object->meta.Describe(),
                     outcome.error().message);
      ++failed;
    }
    if (objects.size() > 1) {
      PrintLine("It is gone from {} of {}.", objects.size() - failed, objects.size());
    } else if (failed == 0) {
      PrintLine("{}",
                outcomes.front().value_or(false) ? "Removed." : "It went by itself meanwhile.");
    }
    return failed == 0 ? Exit::kClean : Exit::kFailed;
  }

  std::vector<std::string> words_;
  TargetPlace place_;
  bool all_ = false;
  KubeFlags kube_;
  std::string finalizer_;
  bool yes_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRelease() { return std::make_unique<ReleaseCommand>(); }

}  // namespace clustermark
