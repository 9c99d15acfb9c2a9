#include "backfill/backfill.h"
#include <mutex>
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "report/formats.h"
#include "system/threads.h"

namespace clustermark {
namespace {

class BackfillCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    identity_.Define(flags);
    flags.AddSwitch("--yes", "Add the marks, instead of printing the plan", yes_);
    return {"backfill", "Add the missing metadata mark to existing objects",
            "clustermark backfill\n"
            "clustermark backfill --yes"};
  }

  Result<Exit> Run() override {
    const auto policy = identity_.FindLivePolicy();
    if (!policy) return Propagate(policy);
    const auto client = identity_.Client();
    if (!client) return Propagate(client);
    PrintError(DescribeId(policy->cluster.id, policy->id_source));
    const auto plan = PlanBackfill(**client, *policy);
    if (!plan) return Propagate(plan);
    if (plan->objects.empty()) {
      PrintLine("Nothing is to be marked. `clustermark audit` shows what is not this cluster's.");
    } else {
      PrintLine("Add the label {}=owned to {}:", policy->cluster.MarkKey(),
                Count(plan->objects.size(), "object"));
    }
    for (const ObjectMeta& object : plan->objects) PrintLine("  {}", object.Describe());
    const Result<bool> confirmed = plan->objects.empty() ? false : ConfirmPlan(yes_);
    if (!confirmed) return Propagate(confirmed);
    const Exit status = *confirmed ? Apply(**client, plan->objects, *policy) : Exit::kClean;
    PrintListFailures(plan->list_failures);
    return plan->list_failures.empty() ? status : Exit::kFailed;
  }

 private:
  static Exit Apply(KubeApi& client, const std::vector<ObjectMeta>& objects, const Policy& policy) {
    std::mutex mutex;
    std::size_t done = 0;
    std::size_t marked = 0;
    Printout errors;
    ParallelFor(objects.size(), kCallsAtOnce, [&](std::size_t i) {
      const ApiResult<bool> outcome = Backfill(client, objects[i], policy);
      const std::scoped_lock lock(mutex);
      marked += outcome.value_or(false) ? 1 : 0;
      if (!outcome) errors.Line("error: {}: {}", objects[i].Describe(), outcome.error().message);
      ShowProgress(++done, objects.size());
    });
    PrintError(errors);
    PrintLine("Marked {} of {}.", marked, objects.size());
    return errors.text().empty() ? Exit::kClean : Exit::kFailed;
  }

  IdentityFlags identity_;
  bool yes_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeBackfill() { return std::make_unique<BackfillCommand>(); }

}  // namespace clustermark
