#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "explain/print.h"
#include "explain/target.h"

namespace clustermark {
namespace {

class ExplainCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({"OBJECT", "", "One object: KIND/NAME, or KIND NAME"}, words_);
    flags.Add({"-n,--namespace", "NAME", "The object's namespace"}, place_.name_space);
    flags.AddSwitch("-A,--all-namespaces", "Everything that is stuck, by its root cause", all_);
    flags.Add({"--stuck-after", "DURATION", "With -A, how long a deletion may take"}, stuck_after_);
    flags.Add({"--dump", "PATH",
               "A must-gather or exported files, in place of the cluster; may be repeated"},
              dump_);
    flags.Add({"--exclude", "GLOB", "Files or folders of the dump to leave out; may be repeated"},
              excludes_);
    DefineKubeFlags(flags, kube_);
    flags.Add({"-o,--output", "FORMAT", "The report's format", false, {"text", "json"}}, format_);
    return {"explain", "Find the root cause of a deletion that hangs",
            "clustermark explain namespace/my-project\n"
            "clustermark explain -A --dump must-gather.local.123/"};
  }

  Result<Exit> Run() override {
    const std::vector<std::string> references = AsReferences(words_);
    if (references.size() != (all_ ? 0 : 1)) return Fail("give either one KIND/NAME or -A");
    if (all_ && !place_.name_space.empty())
      return Fail("-A covers every namespace; for one, explain namespace/NAME");
    const auto view = Open();
    if (!view) return Propagate(view);
    const Time now = std::chrono::system_clock::now();
    Explanation explanation(**view, {now});
    ExplainReport report{.explanation = explanation, .is_for_all = all_, .now = now};
    if (all_) {
      report.targets = explanation.ExplainAll(stuck_after_);
    } else if (const auto target = FindTarget(**view, references.front(), place_)) {
      report.targets = {explanation.Explain(**target)};
    } else {
      return Propagate(target);
    }
    if (!kube_.kubeconfig.empty())
      report.cluster_arguments += " --kubeconfig " + ShellWord(kube_.kubeconfig);
    if (!kube_.context.empty())
      report.cluster_arguments += " --context " + ShellWord(kube_.context);
    Print(format_ == "json" ? Printout::Encoded(ExplanationAsJson(report))
                            : ExplanationAsText(report));
    if (report.IsStuck()) return Exit::kFound;
    return (*view)->unread.empty() || !dump_.empty() ? Exit::kClean : Exit::kFailed;
  }

 private:
  Result<std::unique_ptr<ClusterView>> Open() {
    if (!dump_.empty()) return ViewOfDump(ListSources(dump_, excludes_));
    return KubeClient::Connect(kube_).and_then([&](std::shared_ptr<KubeClient> client) {
      client_ = std::move(client);
      place_.default_namespace = client_->default_namespace();
      return ViewOfCluster(*client_);
    });
  }

  std::vector<std::string> words_;
  TargetPlace place_;
  bool all_ = false;
  Duration stuck_after_ = std::chrono::minutes(5);
  std::vector<std::string> dump_;
  std::vector<std::string> excludes_;
  KubeFlags kube_;
  std::shared_ptr<KubeClient> client_;
  std::string format_ = "text";
};

}  // namespace

std::unique_ptr<Command> MakeExplain() { return std::make_unique<ExplainCommand>(); }

}  // namespace clustermark
