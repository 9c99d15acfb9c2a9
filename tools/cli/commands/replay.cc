#include "check/replay.h"
#include <algorithm>
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "cli/report_flags.h"
#include "report/formats.h"
#include "report/junit.h"

namespace clustermark {
namespace {

Printout ReplayAsText(const Replay& replay) {
  Printout text;
  for (const Replayed& review : replay.reviews) {
    if (!review.answer.empty()) text += Printout::Encoded(review.answer + "\n");
    if (!review.differences.empty()) text.Line("{}:", review.file);
    for (const std::string& line : review.differences) text.Line("  {}", line);
  }
  return text;
}

std::string ReplayAsJunit(const Replay& replay) {
  using enum TestCase::Outcome;
  std::vector<TestCase> cases;
  for (const Replayed& review : replay.reviews) {
    const auto lines = review.denial.empty() ? review.differences : std::vector{review.denial};
    cases.push_back({"replay", review.file, lines.empty() ? kPassed : kFailure, lines});
  }
  for (const Diagnostic& error : replay.report.errors) {
    cases.push_back({"replay", error.source, kError, {error.Prefix() + error.message}});
  }
  return JunitSuite("replay", cases);
}

class ReplayCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    paths_.Define(flags, "Fixtures or AdmissionReviews: files, folders, or -", true);
    identity_.Define(flags);
    flags.Add({"-o,--output", "FORMAT", "The report's format", false, {"text", "junit"}}, format_);
    flags.AddSwitch("--update", "Accept the differences, by rewriting the fixtures", update_);
    return {"replay", "Run recorded reviews against their expected responses",
            "clustermark replay fixtures/ --config new-config.yaml\n"
            "clustermark replay --infrastructure-name prod-x7k2p review.json"};
  }

  Result<Exit> Run() override {
    const auto find_cluster = [&] {
      Result<Cluster> cluster = identity_.FindCluster();
      if (cluster) PrintError(DescribeId(cluster->id, identity_.source()));
      return cluster;
    };
    ReplayOptions options{
        .find_cluster = find_cluster, .update = update_, .now = std::chrono::system_clock::now()};
    if (identity_.IsGiven()) {
      const auto cluster = find_cluster();
      if (!cluster) return Propagate(cluster);
      options.cluster = *cluster;
    }
    const auto config = identity_.GivenConfig();
    if (!config) return Propagate(config);
    options.config = *config;
    const Replay replay = ReplayFiles(paths_.Sources(), options);
    Print(format_ == "junit" ? Printout::Encoded(ReplayAsJunit(replay)) : ReplayAsText(replay));
    const auto changed = std::ranges::count_if(
        replay.reviews, [](const Replayed& review) { return !review.differences.empty(); });
    std::size_t exempted = 0;
    for (const Replayed& review : replay.reviews) exempted += review.exempted;
    PrintError(DiagnosticsAsText(replay.report)
                   .Line("{} replayed, {} {}, {} unreadable{}{}", replay.reviews.size(), changed,
                         update_ ? "updated" : "changed", replay.report.Unreadable(),
                         exempted == 0 ? "" : fmt::format(", {} exempted", exempted),
                         replay.report.skipped == 0
                             ? ""
                             : fmt::format(", {} skipped", replay.report.skipped)));
    if (!replay.report.errors.empty()) return Exit::kFailed;
    if (replay.reviews.empty()) return Fail("nothing was replayed: no fixture or review was found");
    const bool denied = std::ranges::any_of(
        replay.reviews, [](const Replayed& review) { return !review.denial.empty(); });
    return denied || (changed > 0 && !update_) ? Exit::kFound : Exit::kClean;
  }

 private:
  PathFlags paths_;
  IdentityFlags identity_;
  std::string format_ = "text";
  bool update_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeReplay() { return std::make_unique<ReplayCommand>(); }

}  // namespace clustermark
