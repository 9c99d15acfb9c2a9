#include "check/mutate.h"

#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "cli/report_flags.h"
#include "report/formats.h"

namespace clustermark {
namespace {

class MutateCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    paths_.Define(flags, "Manifests: files, folders, or - for standard input", true);
    identity_.Define(flags);
    flags.Add({"-n,--namespace", "NAME", "For objects that name none; by default their kind's own"},
              namespace_);
    flags.Add({"-o,--output", "FORMAT", "The manifests' format", false, {"yaml", "json"}}, format_);
    flags.AddSwitch("--diff", "Print only what would be added", diff_);
    return {"mutate", "Print manifests with the labels and marks that admission would add",
            "clustermark mutate --infrastructure-name prod-x7k2p worker.yaml > marked.yaml\n"
            "clustermark mutate --infrastructure-name prod-x7k2p --diff machinesets/"};
  }

  Result<Exit> Run() override {
    std::vector<Source> sources = paths_.Sources();
    auto fleet = identity_.FindFleet(sources, paths_.paths);
    if (!fleet) return Propagate(fleet);
    if (!fleet->doubt.empty()) return std::unexpected(fleet->doubt);
    // `mode: warn` softens only admission, check and replay.
    for (Policy& policy : fleet->policies) policy.config.enforce = true;
    const MutateOutput whole = format_ == "json" ? MutateOutput::kJson : MutateOutput::kYaml;
    const auto [text, report] =
        MutateFiles(sources, namespace_, *fleet, diff_ ? MutateOutput::kDiff : whole);
    // A part of the manifests, piped into `apply --prune`, would delete the rest.
    if (report.errors.empty() || diff_) Print(text);
    PrintError(AsText(report, {}) += DiagnosticsAsText(report) += ClustersAsText(report));
    return ReportFlags().StatusOf(report);
  }

 private:
  PathFlags paths_;
  IdentityFlags identity_;
  std::string namespace_;
  std::string format_ = "yaml";
  bool diff_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeMutate() { return std::make_unique<MutateCommand>(); }

}  // namespace clustermark
