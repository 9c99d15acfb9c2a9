#include "fix/fix.h"
#include <fmt/ranges.h>
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/output.h"
#include "cli/repository_flags.h"
#include "fix/live_set.h"
#include "report/formats.h"
#include "scan/scanner.h"
#include "system/threads.h"
#include "yaml/writer.h"

namespace clustermark {
namespace {

// A file's bytes go to a pipe as they are, and to a terminal as text.
void PrintBytes(const std::string& bytes) {
  if (!IsTerminal()) {
    Print(Printout::Encoded(bytes));
    return;
  }
  for (const std::string_view line : Split(bytes.substr(0, bytes.find_last_not_of('\n') + 1), '\n'))
    PrintLine("{}", line.substr(0, line.find_last_not_of("\r\t") + 1));
}

// Says what is left, and gives the status that this earns.
Exit ReportLeft(FixPlan& plan) {
  Report& left = plan.left;
  for (Judged& object : left.judged) {
    std::erase_if(object.entries, [](const Entry& entry) {
      return entry.finding.severity != Severity::kDeny &&
             !IsOneOf(entry.finding.rule, {"cluster-id", "stale-id"});
    });
  }
  const Printout findings = AsText(left, {});
  if (!findings.text().empty()) PrintError(Printout().Line("Left for you:") += findings);
  PrintError(DiagnosticsAsText(left));
  for (const Diagnostic& caution : plan.cautions)
    PrintErrorLine("{}caution: {}", caution.Prefix(), caution.message);
  for (ClusterUsed& cluster : left.clusters) cluster.summary.clear();
  PrintError(ClustersAsText(left));
  if ((!findings.text().empty() || !left.errors.empty()) && !plan.old_ids.empty()) {
    PrintErrorLine("Once no label shows an old id, `check` needs to be told: --old-id {}",
                   fmt::join(plan.old_ids, " --old-id "));
  }
  if (!left.errors.empty()) return Exit::kFailed;
  return findings.text().empty() ? Exit::kClean : Exit::kFound;
}

// Nothing unless the input came from a cluster.
std::optional<Result<Exit>> ReplaceLiveSets(const Repository& repository) {
  const Policy& policy = repository.PolicyOf(0);
  bool is_live = false;
  bool has_content = false;
  std::string manifests;
  Printout steps;
  Report report = ScanFiles(repository.sources(), {}, [&](const ScannedDocument& scanned) {
    scanned.ForEachObject("", [&](const Object& set, const FieldPath& at) {
      has_content = has_content || set.root().value.IsObject();
      is_live = is_live || set.IsStored();
      if (!set.root().value.IsObject()) return;
      const auto successor = SuccessorOf(set, policy.cluster, repository.OldIdsOf(0).known());
      if (!successor) {
        scanned.AddError(at, successor.error());
        return;
      }
      if (successor->is_null()) {
        steps.Line("{} has no wrong label, and needs no replacement.", set.Describe());
        return;
      }
      manifests += "---\n" + ToYaml(*successor);
      steps.Line(
          "{} replaces {}. Create it, and once its Machines run, scale the old set to 0 and "
          "delete it. Give the new name to any autoscaler or health check that has the old.",
          (*successor)["metadata"].value("name", ""), set.Describe());
    });
  });
  if (!has_content && report.errors.empty())
    return Fail("standard input holds no manifest, as after a command that failed");
  if (!is_live) return std::nullopt;
  if (policy.cluster.id.empty()) return Fail("the input belongs to no cluster; give its id");
  PrintError(DiagnosticsAsText(report) += DescribeId(policy.cluster.id, policy.id_source));
  if (!report.errors.empty()) return Exit::kFailed;
  Print(Printout::Encoded(manifests));
  PrintError(steps);
  return Exit::kClean;
}

Result<Exit> FixStandardInput(Repository& repository) {
  if (auto replaced = ReplaceLiveSets(repository)) return *replaced;
  FixPlan plan = PlanFix(repository, {});
  if (plan.left.errors.empty()) {
    PrintBytes(plan.rewrites.empty() ? repository.sources().front().ReadBytes().value_or("")
                                     : plan.rewrites.front().after);
  }
  return ReportLeft(plan);
}

class FixCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    repository_.Define(flags);
    flags.AddSwitch("--yes", "Rewrite the files, besides printing the diff", yes_);
    return {"fix", "Correct wrong and old cluster ids in manifests",
            "clustermark fix .\n"
            "clustermark fix --old-id prod-b2c8d --yes clusters/prod\n"
            "oc get machineset NAME -o yaml | clustermark fix -"};
  }

  Result<Exit> Run() override {
    const std::vector<std::string>& paths = repository_.paths();
    const bool is_piped = std::ranges::contains(paths, "-");
    if (is_piped && paths.size() > 1) return Fail("give either - or files, not both");
    const auto repository = repository_.Open({});
    if (!repository) return Propagate(repository);
    if (const std::string& doubt = (*repository)->fleet().doubt; !doubt.empty())
      return std::unexpected(doubt);
    if (is_piped) return FixStandardInput(**repository);

    FixPlan plan = PlanFix(**repository, paths);
    if (plan.left.judged.empty() && plan.left.skipped == 0 && plan.left.unchecked.empty() &&
        plan.left.errors.empty())
      return Fail("{}", kNoManifestFound);
    const std::filesystem::path base = BaseOfDiff(paths);
    std::vector<std::string> diffs(plan.rewrites.size());
    ParallelFor(diffs.size(), [&](std::size_t i) { diffs[i] = DiffOf(plan.rewrites[i], base); });
    for (const std::string& diff : diffs) PrintBytes(diff);
    const std::string summary = plan.left.Summary();
    const Exit status = ReportLeft(plan);
    if (plan.rewrites.empty()) {
      PrintErrorLine("Nothing {}is to be changed: {}.", status == Exit::kClean ? "" : "else ",
                     summary);
      return status;
    }
    const Result<bool> confirmed = ConfirmPlan(yes_);
    if (!confirmed) return Propagate(confirmed);
    return !*confirmed || Write(plan.rewrites) ? status : Exit::kFailed;
  }

 private:
  static bool Write(const std::vector<Rewrite>& rewrites) {
    std::vector<Result<>> outcomes(rewrites.size());
    ParallelFor(rewrites.size(), [&](std::size_t i) { outcomes[i] = Apply(rewrites[i]); });
    std::size_t files = 0;
    std::size_t places = 0;
    for (const auto& [rewrite, outcome] : std::views::zip(rewrites, outcomes)) {
      if (!outcome) PrintErrorLine("{}: error: {}", rewrite.path, outcome.error());
      files += outcome ? 1 : 0;
      places += outcome ? rewrite.places : 0;
    }
    PrintErrorLine("Corrected {} in {}.", Count(places, "id"), Count(files, "file"));
    return files == rewrites.size();
  }

  RepositoryFlags repository_;
  bool yes_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeFix() { return std::make_unique<FixCommand>(); }

}  // namespace clustermark
