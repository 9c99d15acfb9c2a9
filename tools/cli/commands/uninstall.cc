#include "install/uninstall.h"

#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"

namespace clustermark {
namespace {

class UninstallCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    DefineKubeFlags(flags, kube_);
    flags.AddSwitch("--yes", "Remove it, instead of printing the plan", yes_);
    return {"uninstall", "Remove clustermark and its finalizer from a cluster, in a safe order",
            "clustermark uninstall\n"
            "clustermark uninstall --yes"};
  }

  Result<Exit> Run() override {
    const auto client = KubeClient::Connect(kube_);
    if (!client) return Pass(client);
    const auto footprint = FindFootprint(**client);
    if (!footprint) return Pass(footprint);
    const std::string plan = DescribeUninstall(*footprint);
    Print(plan.empty() && footprint->gaps.empty() ? "Nothing of clustermark's was found.\n" : plan);
    Result<std::vector<Gap>> gaps = footprint->gaps;
    const Result<bool> confirmed = plan.empty() ? false : ConfirmPlan(yes_);
    if (!confirmed) return Pass(confirmed);
    if (*confirmed) {
      gaps = Uninstall(**client, *footprint,
                       [](std::string_view step) { PrintError(fmt::format("{}\n", step)); });
    }
    if (!gaps) return Fail("{}. Then run uninstall again", gaps.error());
    if (gaps->empty()) return Exit::kClean;
    PrintGaps(*gaps);
    return Fail(
        "something of ours may be left in those; run uninstall again once they can be listed");
  }

 private:
  KubeFlags kube_;
  bool yes_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeUninstall() { return std::make_unique<UninstallCommand>(); }

}  // namespace clustermark
