#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/target_flags.h"
#include "explain/print.h"

namespace clustermark {
namespace {

class ExplainCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    target_.Define(flags);
    flags.Add({"-o,--output", "FORMAT", "The report's format", false, {"text", "json"}}, format_);
    return {"explain", "Say why a namespace or an object is stuck in deletion",
            "clustermark explain namespace/my-project\n"
            "clustermark explain machine/worker-a -n openshift-machine-api"};
  }

  Result<Exit> Run() override {
    const auto found = target_.Find();
    if (!found) return Propagate(found);
    const Explanation explanation = Explain(*found->client, found->discovery, found->target);
    ExplainStyle style{std::chrono::system_clock::now()};
    const auto& [kubeconfig, context] = target_.kube;
    if (!kubeconfig.empty()) style.cluster_arguments += " --kubeconfig " + ShellWord(kubeconfig);
    if (!context.empty()) style.cluster_arguments += " --context " + ShellWord(context);
    Print(format_ == "json" ? Printout::Encoded(ExplanationAsJson(explanation, style))
                            : ExplanationAsText(explanation, style));
    if (explanation.IsStuck()) return Exit::kFound;
    return explanation.list_failures.empty() ? Exit::kClean : Exit::kFailed;
  }

 private:
  TargetFlags target_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> MakeExplain() { return std::make_unique<ExplainCommand>(); }

}  // namespace clustermark
