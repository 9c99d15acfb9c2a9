#include "base/text.h"
#include "check/record.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/repository_flags.h"
#include "json/tree.h"

namespace clustermark {
namespace {

// With those that the API server adds to a user whom it impersonates.
std::vector<std::string> GroupsOf(std::string_view user, std::vector<std::string> groups) {
  const std::vector<std::string_view> parts = Split(user, ':');
  if (groups.empty() && parts.size() == 4 && user.starts_with("system:serviceaccount:"))
    groups = {"system:serviceaccounts", fmt::format("system:serviceaccounts:{}", parts[2])};
  const std::string everyone =
      user == "system:anonymous" ? "system:unauthenticated" : "system:authenticated";
  if (!user.empty() && !std::ranges::contains(groups, everyone)) groups.push_back(everyone);
  return groups;
}

class CheckCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    repository_.Define(flags);
    flags.AddSwitch("--kustomize", "Render each overlay, and judge the result",
                    options_.renders_overlays);
    flags.Add({"--as", "USER", "Judge as this requester"}, options_.user);
    flags.Add({"--as-group", "GROUP", "A group of that requester; may be repeated"}, groups_);
    flags.Add({"--record", "DIR", "Save each checked object as fixtures for replay"}, record_);
    report_.Define(flags);
    flags.AddSwitch("--allow-empty", "Succeed even if there is nothing to check", allow_empty_);
    return {"check", "Judge manifests as admission would, with no cluster",
            "clustermark check .\n"
            "clustermark check --infrastructure-name prod-x7k2p machinesets/\n"
            "helm template . | clustermark check --infrastructure metadata.json -"};
  }

  Result<Exit> Run() override {
    if (!groups_.empty() && options_.user.empty()) return Fail("--as-group needs --as");
    JsonDocument groups;
    options_.groups = groups.Parse(DumpJson(GroupsOf(options_.user, groups_))).value();
    options_.records = !record_.empty();
    const auto repository = repository_.Open(options_);
    if (!repository) return Propagate(repository);
    std::vector<CheckedFile> files = (*repository)->Check();
    const Report report = (*repository)->Summarize(files);
    const Exit status = report_.Finish(report, "check");
    const auto repairable = std::ranges::count_if(
        files, [](const CheckedFile& file) { return !file.substitutions.empty(); });
    if (repairable > 0 && !std::ranges::contains(repository_.paths(), "-"))
      PrintErrorLine("`clustermark fix` can correct the ids in {}.", Count(repairable, "file"));
    if (options_.records) {
      const auto written = WriteFixtures(files, record_);
      if (!written) return Propagate(written);
      PrintErrorLine("Recorded {} in {}.", Count(*written, "fixture"), record_);
    }
    if (report.judged.empty() && report.errors.empty() && !allow_empty_) {
      return Fail(
          "nothing was checked: no Machine, set or IngressController was found. If that is "
          "expected, give --allow-empty");
    }
    return status;
  }

 private:
  RepositoryFlags repository_;
  CheckOptions options_;
  ReportFlags report_;
  std::vector<std::string> groups_;
  std::string record_;
  bool allow_empty_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeCheck() { return std::make_unique<CheckCommand>(); }

}  // namespace clustermark
