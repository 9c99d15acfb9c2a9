#include "install/uninstall.h"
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
    if (!client) return Propagate(client);
    const auto installation = FindInstalledObjects(**client);
    if (!installation) return Propagate(installation);
    const Printout plan = DescribeUninstall(*installation);
    Print(plan);
    if (plan.text().empty() && installation->list_failures.empty())
      PrintLine("Nothing of clustermark's was found.");
    Result<std::vector<ListFailure>> list_failures = installation->list_failures;
    const Result<bool> confirmed = plan.text().empty() ? false : ConfirmPlan(yes_);
    if (!confirmed) return Propagate(confirmed);
    if (*confirmed) {
      list_failures = Uninstall(**client, *installation,
                                [](std::string_view step) { PrintErrorLine("{}", step); });
    }
    if (!list_failures) return Fail("{}. Then run uninstall again", list_failures.error());
    if (list_failures->empty()) return Exit::kClean;
    PrintListFailures(*list_failures);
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
