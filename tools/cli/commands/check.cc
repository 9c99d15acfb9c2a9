#include "check/check.h"

#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/report_flags.h"

namespace clustermark {
namespace {

class CheckCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    paths_.Define(flags, "Manifests: files, folders, or - for standard input", true);
    identity_.Define(flags);
    flags.Add({"-n,--namespace", "NAME", "For objects that name none; by default their kind's own"},
              namespace_);
    report_.Define(flags);
    flags.AddSwitch("--allow-empty", "Succeed even if there is nothing to check", allow_empty_);
    return {"check", "Judge manifests as admission would, with no cluster",
            "clustermark check --infrastructure-name prod-x7k2p machinesets/\n"
            "kustomize build . | clustermark check --infrastructure metadata.json -"};
  }

  Result<Exit> Run() override {
    const auto policy = identity_.FindPolicy();
    if (!policy) return Propagate(policy);
    Report report =
        CheckFiles(paths_.Sources(), namespace_, [&](const Source&) { return &*policy; });
    report.NotePolicy(*policy);
    const Exit status = report_.Finish(report, "check");
    if (report.judged.empty() && report.errors.empty() && !allow_empty_) {
      return Fail(
          "nothing was checked: no Machine, set or IngressController was found. If that is "
          "expected, give --allow-empty");
    }
    return status;
  }

 private:
  PathFlags paths_;
  IdentityFlags identity_;
  ReportFlags report_;
  std::string namespace_;
  bool allow_empty_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCheck() { return std::make_unique<CheckCommand>(); }

}  // namespace clustermark
