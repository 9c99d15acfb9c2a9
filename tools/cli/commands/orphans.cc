#include "orphans/orphans.h"
#include <future>
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/identity_flags.h"
#include "cli/output.h"
#include "leaks/collect.h"
#include "leaks/guide.h"
#include "orphans/formats.h"
#include "orphans/live_ids.h"
#include "report/formats.h"
#include "settings/settings_files.h"

namespace clustermark {
namespace {

class OrphansCommand final : public Command {
 public:
  Help Define(Flags& flags) override {
    flags.Add({.names = "--inventory",
               .placeholder = "FILE",
               .help = "The cloud's listings, as for leaks",
               .greedy = true},
              inventory_);
    flags.Add(
        {"--collect", "DIR", "Run the cloud's own CLI, read-only, and save the listings there"},
        collect_);
    flags.Add({"--platform", "NAME", "AWS, Azure, GCP, OpenStack or VSphere"}, platform_);
    flags.Add({"--region", "NAME", "On AWS, where to list; on GCP, an orphan's region"},
              place_["region"]);
    flags.Add({"--project", "ID", "On GCP, where to list"}, place_["projectID"]);
    flags.Add({"--subscription", "ID", "On Azure, where to list; by default az's own"},
              place_["subscription"]);
    flags.Add({"--cloud", "NAME", "On OpenStack, the entry of clouds.yaml; by default OS_CLOUD"},
              place_["cloud"]);
    flags.Add({"--id", "ID", "Show what is left of this one cluster"}, id_);
    flags.Add({"--infrastructure", "FILE", "The same, by its metadata.json or Infrastructure"},
              infrastructure_);
    flags.Add({"--live", "ID", "A cluster that is known to run; may be repeated"}, live_);
    flags.Add({"--live-from", "FILE",
               "Ids, Infrastructures or ClusterDeployments of such clusters; may be repeated"},
              live_files_);
    flags.Add({.names = "-o,--output",
               .placeholder = "FORMAT",
               .help = "The report's format, or the metadata.json that destroys one orphan",
               .choices = {"text", "json", "metadata"}},
              format_);
    flags.AddSwitch("--strict", "Exit with 1 on an unsure cluster, and on anything unchecked",
                    strict_);
    return {
        "orphans", "Find what dead clusters left in a cloud account",
        "clustermark orphans --collect cloud/ --platform AWS --region us-east-2\n"
        "clustermark orphans --inventory cloud/ --id demo-x7k2p\n"
        "clustermark orphans --inventory cloud/ --id demo-x7k2p -o metadata >gone/metadata.json"};
  }

  Result<Exit> Run() override {
    Question question{.now = std::chrono::system_clock::now()};
    const Result<Cluster> own = GivenCluster();
    if (!own) return Propagate(own);
    question.cluster = WithPlace(*own);
    if (format_ == "metadata" && own->id.empty())
      return Fail("-o metadata needs --id or --infrastructure");
    for (const std::string& id : live_) {
      if (const auto valid = ValidateClusterId(id); !valid)
        return Fail("--live: {}", valid.error());
      question.live.insert(Lowercase(id));
    }
    for (const std::string& file : live_files_) {
      const auto ids = ReadLiveIds(file);
      if (!ids) return Propagate(ids);
      question.live.insert_range(*ids | std::views::transform(Lowercase));
    }
    auto listings = FindListings(question.cluster);
    if (!listings) return Propagate(listings);
    if (!listings->cloud) {
      PrintError(DiagnosticsAsText(listings->report));
      if (!listings->report.errors.empty()) return Exit::kFailed;
      PrintErrorLine("error: give --collect, or give --inventory the output of these commands:");
      PrintError(ReadableListings(question.cluster));
      return Exit::kFailed;
    }
    if (!infrastructure_.empty()) listings->metadata.push_back({*own, infrastructure_});
    const Orphans orphans = FindOrphans(*listings, question);
    // Freeing a large account takes as long as printing it, so another core does that.
    [[maybe_unused]] const auto freed = std::async([&] { *listings = {}; });
    return Finish(orphans, question.now);
  }

 private:
  Result<Cluster> GivenCluster() const {
    Result<Cluster> cluster =
        infrastructure_.empty() ? Cluster{.id = id_} : ReadClusterFile(infrastructure_);
    if (!cluster) return cluster;
    if (!id_.empty() && id_ != cluster->id)
      return Fail("--id is {}, but {} has {}", Quote(id_), infrastructure_, Quote(cluster->id));
    if (!id_.empty() || !infrastructure_.empty()) {
      if (const auto valid = ValidateClusterId(cluster->id); !valid) return Propagate(valid);
    }
    return WithPlatform(std::move(*cluster), platform_);
  }

  // Flags say where the listings are made, which need not be where the cluster was.
  Cluster WithPlace(Cluster cluster) const {
    for (const auto& [key, value] : place_) {
      if (!value.empty()) cluster.destroy.settings[key] = value;
    }
    return cluster;
  }

  Result<Listings> FindListings(const Cluster& cluster) const {
    std::vector<std::string> paths = inventory_;
    if (!collect_.empty()) {
      const Cloud* const cloud = FindCloud(cluster.platform);
      if (cluster.platform.empty()) return Fail("--collect needs --platform");
      if (cloud && !cloud->KnowsPlace(cluster)) {
        return Fail("--collect needs {} on {}",
                    cloud->traits().places.front() == "region" ? "--region" : "--project",
                    cluster.platform);
      }
      const auto collected = Collect(cluster, collect_, ShowProgress);
      if (!collected) return Propagate(collected);
      paths.insert_range(paths.begin(), *collected);
    }
    auto listings = ReadListings(ListSources(paths, {}), cluster, Positions::kSkip);
    if (listings && paths.empty()) listings->cloud = nullptr;
    return listings;
  }

  Result<Exit> Finish(const Orphans& orphans, Time now) const {
    if (format_ == "json") {
      PrintOrphansAsJson(orphans, Print);
    } else {
      (format_ == "text" ? Print : PrintError)(OrphansAsText(orphans, now));
    }
    PrintError(DiagnosticsAsText(orphans.report));
    if (format_ == "metadata") {
      if (strict_ && !orphans.report.unchecked.empty())
        return Fail("no metadata.json was written: part of the account is unchecked");
      const auto metadata = AsMetadata(orphans);
      if (!metadata) return Propagate(metadata);
      Print(Printout::Encoded(*metadata));
      if (const auto needs = orphans.cloud->traits().metadata_needs; !needs.empty())
        PrintErrorLine("note: {}", needs);
    }
    if (!orphans.report.errors.empty()) return Exit::kFailed;
    const auto counts = [&](const FoundCluster& found) {
      if (orphans.destroy) return !found.resources.empty();
      return found.state == State::kOrphaned || (strict_ && found.state == State::kUnsure);
    };
    return std::ranges::any_of(orphans.clusters, counts) ||
                   (strict_ && !orphans.report.unchecked.empty())
               ? Exit::kFound
               : Exit::kClean;
  }

  std::vector<std::string> inventory_;
  std::string collect_;
  std::string platform_;
  // By the names of destroy's settings.
  std::map<std::string, std::string> place_;
  std::string id_;
  std::string infrastructure_;
  std::vector<std::string> live_;
  std::vector<std::string> live_files_;
  std::string format_ = "text";
  bool strict_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeOrphans() { return std::make_unique<OrphansCommand>(); }

}  // namespace clustermark
