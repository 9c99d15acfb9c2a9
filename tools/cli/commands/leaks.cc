#include "leaks/leaks.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "cli/report_flags.h"
#include "leaks/collect.h"
#include "leaks/guide.h"
#include "leaks/inventory.h"
#include "report/formats.h"

namespace clustermark {
namespace {

class LeaksCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({.names = "--inventory",
               .placeholder = "FILE",
               .help = "The cloud's listings; without any, how to make them is printed",
               .greedy = true},
              inventory_);
    flags.Add(
        {"--collect", "DIR", "Run the cloud's own CLI, read-only, and save the listings there"},
        collect_);
    paths_.Define(flags, "A dump or a must-gather folder; by default the live cluster", false);
    identity_.Define(flags);
    report_.Define(flags, {"script"});
    return {"leaks", "Forecast what destroy will delete, leave and hang on",
            "clustermark leaks --collect cloud/\n"
            "clustermark leaks --inventory cloud/ -o script > repair.sh\n"
            "clustermark leaks must-gather.local.123/ --inventory instances.json"};
  }

  Result<Exit> Run() override {
    auto [listings, dump] = ClassifyInputs(inventory_, paths_.paths, paths_.excludes);
    const bool has_listings = !inventory_.empty() || !collect_.empty() || !listings.empty();
    // A dump that was named but holds no file must not fall back to the live cluster.
    const bool is_live = has_listings && dump.empty() &&
                         (paths_.paths.empty() || (inventory_.empty() && collect_.empty()));
    const auto policy = FindPolicy(is_live, dump);
    if (!policy) return PointToOrphans(policy.error());
    const Cluster& cluster = policy->cluster;
    if (!has_listings) {
      if (report_.format != "text")
        return Fail("-o {} needs --inventory or --collect", report_.format);
      if (report_.strict) return Fail("--strict needs --inventory or --collect");
      PrintError(DescribeId(cluster.id, policy->id_source));
      Print(DestroyGuide(cluster));
      return Exit::kClean;
    }
    // The cluster is read first, so that what it uses exists by the time the cloud is listed.
    const auto ask_cluster = [](const auto& client) { return FindUsage(LiveSource(*client)); };
    const Result<Usage> usage =
        is_live ? identity_.Client().and_then(ask_cluster) : FindUsage(DumpSource(dump));
    if (!usage) return PointToOrphans(usage.error());
    if (!collect_.empty()) {
      const auto paths = Collect(cluster, collect_, ShowProgress);
      if (!paths) return Propagate(paths);
      listings.insert_range(listings.begin(), ListSources(*paths, {}));
    }
    auto read = ReadListings(listings, cluster, Positions::kKeep);
    if (!read) return Propagate(read);
    const bool are_whole = read->report.errors.empty();
    const bool is_empty = read->inventory.resources.empty();
    if (!read->cloud) {
      PrintError(DiagnosticsAsText(read->report));
      return NameListings(cluster, are_whole);
    }
    auto leaks = FindLeaks(std::move(*read), *usage, *policy, identity_.is_confirmed());
    if (!leaks) return PointToOrphans(leaks.error());
    leaks->report.NotePolicy(*policy);
    if (report_.format == "script") Print(AsScript(leaks->repairs, leaks->report));
    const Exit status =
        report_.Finish(leaks->report, "leaks", std::bind_front(LeaksAsText, std::cref(*leaks)));
    return is_empty || (!are_whole && collect_.empty()) ? NameListings(cluster, are_whole) : status;
  }

 private:
  static std::unexpected<std::string> PointToOrphans(std::string_view cause) {
    return Fail("{}{} For a cluster that is gone, use `clustermark orphans --id ID`", cause,
                cause.ends_with('?') || cause.ends_with('.') ? "" : ".");
  }

  static Exit NameListings(const Cluster& cluster, bool are_whole) {
    PrintErrorLine("error: {}leaks reads the output of these commands:",
                   are_whole ? "the listings hold no resource; " : "");
    PrintError(ReadableListings(cluster));
    return Exit::kFailed;
  }

  Result<Policy> FindPolicy(bool is_live, std::span<Source> dump) {
    if (is_live) return identity_.FindLivePolicy();
    return paths_.paths.empty() && inventory_.empty() ? identity_.FindPolicy()
                                                      : identity_.FindDumpPolicy(dump);
  }

  std::vector<std::string> inventory_;
  std::string collect_;
  PathFlags paths_;
  IdentityFlags identity_;
  ReportFlags report_;
};

}  // namespace

std::unique_ptr<Command> MakeLeaks() { return std::make_unique<LeaksCommand>(); }

}  // namespace clustermark
