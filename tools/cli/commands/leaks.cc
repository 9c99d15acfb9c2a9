#include "leaks/leaks.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "cli/report_flags.h"
#include "leaks/guide.h"
#include "leaks/inventory.h"
#include "leaks/script.h"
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
    paths_.Define(flags, "A dump or a must-gather folder; by default the live cluster", false);
    identity_.Define(flags);
    report_.Define(flags, {"script"});
    return {"leaks", "Find the cloud resources that destroy will miss",
            "clustermark leaks\n"
            "clustermark leaks --inventory instances.json disks.json -o script > mark.sh\n"
            "clustermark leaks must-gather.local.123/ --inventory instances.json"};
  }

  Result<Exit> Run() override {
    auto [listings, dump] = ClassifyInputs(inventory_, paths_.paths, paths_.excludes);
    const bool has_listings = !inventory_.empty() || !listings.empty();
    // A dump that was named but holds no file must not fall back to the live cluster.
    const bool is_live =
        has_listings && dump.empty() && (paths_.paths.empty() || inventory_.empty());
    const auto policy = FindPolicy(is_live, dump);
    if (!policy) return Propagate(policy);
    const Cluster& cluster = policy->cluster;
    if (!has_listings) {
      if (report_.format != "text") return Fail("-o {} needs --inventory", report_.format);
      PrintError(DescribeId(cluster.id, policy->id_source));
      Print(DestroyGuide(cluster));
      return Exit::kClean;
    }
    Report report;
    const std::vector<CloudResource> resources = ReadInventory(listings, report);
    const bool listings_are_whole = report.errors.empty();
    for (const CloudResource& resource : resources) {
      if (cluster.platform.empty() || cluster.platform == resource.platform) continue;
      return Fail("{} is a listing of {}, but the cluster is on {}", resource.file,
                  resource.platform, cluster.platform);
    }
    const auto ask_cluster = [](const auto& client) { return FindUsage(LiveSource(*client)); };
    const Result<Usage> usage =
        is_live ? identity_.Client().and_then(ask_cluster) : FindUsage(DumpSource(dump));
    if (!usage) return Propagate(usage);
    if (usage->kinds_read.empty() && usage->report.errors.empty()) {
      return Fail("the dump holds no Machine, Node, PersistentVolume or Service to compare with");
    }
    // Marking another cluster's instances would hand them to this one's destroy.
    if (!identity_.is_confirmed() && !usage->machine_ids.empty() &&
        !usage->machine_ids.contains(cluster.id)) {
      return Fail(
          "the id from {} is {}, but the Machines are labelled {}. If the labels are what is "
          "wrong, show that by adding the cluster's Infrastructure to the files",
          policy->id_source, Quote(cluster.id), Quote(*usage->machine_ids.begin()));
    }

    Leaks leaks = FindLeaks(resources, *usage, *policy);
    if (!identity_.is_confirmed() && usage->machine_ids.empty() && !leaks.confirms_id) {
      for (Repair& repair : leaks.repairs) repair.needs_decision = true;
      report.notes.push_back(
          {.message = "nothing here shows that these objects are of that cluster, so a script's "
                      "commands are commented out; add the cluster's Infrastructure to the files"});
    }
    report.Append(usage->report);
    report.Append(std::move(leaks.report));
    report.NotePolicy(*policy);
    if (report_.format == "script") Print(AsScript(leaks.repairs, report));
    const Exit status = report_.Finish(report, "leaks");
    if (listings_are_whole && !resources.empty()) return status;
    PrintErrorLine("error: {}leaks reads the output of these commands:",
                   listings_are_whole ? "the listings hold no resource; " : "");
    PrintError(ReadableListings(cluster));
    return Exit::kFailed;
  }

 private:
  Result<Policy> FindPolicy(bool is_live, std::span<Source> dump) {
    if (is_live) return identity_.FindLivePolicy();
    return paths_.paths.empty() && inventory_.empty() ? identity_.FindPolicy()
                                                      : identity_.FindDumpPolicy(dump);
  }

  std::vector<std::string> inventory_;
  PathFlags paths_;
  IdentityFlags identity_;
  ReportFlags report_;
};

}  // namespace

std::unique_ptr<Command> MakeLeaks() { return std::make_unique<LeaksCommand>(); }

}  // namespace clustermark
