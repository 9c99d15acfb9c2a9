#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/target_flags.h"
#include "explain/finalizers.h"
#include "kube/writes.h"

namespace clustermark {
namespace {

class ReleaseCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    target_.Define(flags);
    flags.Add({"--finalizer", "NAME", "The one finalizer to remove", true}, finalizer_);
    flags.AddSwitch("--yes", "Remove it, instead of printing the plan", yes_);
    return {"release", "Remove one finalizer from a terminating object",
            "clustermark release machine/worker-a --finalizer machine.machine.openshift.io --yes"};
  }

  Result<Exit> Run() override {
    const auto found = target_.Find();
    if (!found) return Propagate(found);
    const ObjectMeta& object = found->target.meta;
    if (const auto allowed = CheckReleasable(object); !allowed) return Propagate(allowed);
    PrintLine("Remove the finalizer {} from {}.", finalizer_, object.Describe());
    PrintLine("  Cleared by: {}", WhoClears(finalizer_, found->target.document.root()["metadata"]));
    PrintLine("  May leak: {}", WhatLeaks(finalizer_));
    const auto confirmed = ConfirmPlan(yes_);
    if (!confirmed) return Propagate(confirmed);
    if (!*confirmed) return Exit::kClean;
    const auto removed = RemoveFinalizer(*found->client, object, finalizer_);
    if (!removed) return Fail("cannot remove it: {}", removed.error().message);
    PrintLine("{}", *removed ? "Removed." : "It went by itself meanwhile.");
    return Exit::kClean;
  }

 private:
  Result<> CheckReleasable(const ObjectMeta& object) const {
    if (!object.deleted_at) {
      return Fail("{} is not being deleted, and release acts only on what is", object.Describe());
    }
    if (object.Has(finalizer_)) return {};
    if (object.resource.FullName() == "namespaces" && finalizer_ == "kubernetes") {
      return Fail(
          "forcing that one would leave the namespace's objects in etcd; release those instead, "
          "as `clustermark explain {}` shows",
          TargetArguments(object));
    }
    return Fail(
        "{} has no finalizer {}; it has {}", object.Describe(), Quote(finalizer_),
        object.finalizers.empty() ? "none" : fmt::to_string(fmt::join(object.finalizers, ", ")));
  }

  TargetFlags target_;
  std::string finalizer_;
  bool yes_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeRelease() { return std::make_unique<ReleaseCommand>(); }

}  // namespace clustermark
