#include "leaks/leaks.h"
#include <fmt/ranges.h>
#include "base/text.h"

namespace clustermark {
namespace {

// The policy's cluster, with what the dump and a metadata.json among the listings add.
Cluster WithMetadata(Cluster cluster, const Listings& listings, const Usage& usage,
                     Report& report) {
  for (const auto& [metadata, file] : listings.metadata) {
    if (metadata.id != cluster.id) {
      report.notes.push_back(
          {file,
           {},
           fmt::format(
               "this is of cluster {}, so it was not used; destroy must not be given it either",
               Quote(metadata.id))});
      continue;
    }
    DestroyMetadata known = std::exchange(cluster.destroy, metadata.destroy);
    cluster.destroy.settings.merge(known.settings);
    if (cluster.destroy.uuid.empty()) cluster.destroy.uuid = known.uuid;
    if (cluster.destroy.identifiers.empty()) cluster.destroy.identifiers = known.identifiers;
    cluster.scope.insert_range(metadata.scope);
  }
  if (cluster.destroy.uuid.empty()) cluster.destroy.uuid = usage.cluster_uuid;
  if (!usage.ccoctl_name.empty()) cluster.destroy.settings["ccoctlName"] = usage.ccoctl_name;
  return cluster;
}

// The kind of object whose Retain policy can mean to keep it. Empty if there is none.
std::string_view RetainerOf(const CloudResource& resource) {
  if (IsOneOf(resource.kind, {"Volume", "Disk", "FileSystem", "AccessPoint", "Filestore"}))
    return "PersistentVolume";
  return IsOneOf(resource.kind, {"Snapshot", "FilestoreBackup"}) ? "VolumeSnapshotContent" : "";
}

// Names each deletion whose harm only an input that is missing would show.
void NoteBlindDeletions(const Forecast& forecast, std::span<const std::string> missing,
                        const Usage& usage, Report& report) {
  std::map<std::string_view, std::vector<std::string>> by_unread_retainer;
  for (const auto& [resource, node, assessment, prediction] :
       std::views::zip(forecast.graph.resources(), forecast.graph.nodes(), forecast.assessments,
                       forecast.predictions)) {
    if (prediction.fate != Fate::kDeleted) continue;
    const std::string_view retainer = RetainerOf(resource);
    if (!node.whole && !node.dependency && std::ranges::contains(usage.kinds_unread, retainer))
      by_unread_retainer[retainer].push_back(resource.Describe());
    std::vector<std::string_view> lacking;
    for (const std::string_view listing : assessment.tenant_listings) {
      if (std::ranges::contains(missing, listing)) lacking.push_back(listing);
    }
    if (lacking.empty()) continue;
    report.unchecked.push_back(
        {.message = fmt::format("cannot tell what goes with {} or holds it without these listings, "
                                "which --collect makes: {}",
                                resource.Describe(), fmt::join(lacking, ", "))});
  }
  for (const auto& [retainer, deleted] : by_unread_retainer) {
    report.unchecked.push_back(
        {.message = fmt::format("cannot tell whether a Retain policy means to keep {}; add the {}s "
                                "to the dump",
                                FirstFew(deleted, 5), retainer)});
  }
}

void NoteUnknownStorage(const Graph& graph, Report& report) {
  for (const auto& [driver, users] : graph.unknown_storage()) {
    // These keep their data on the cluster's own disks, which are forecast.
    if (driver.starts_with("openshift-storage.") ||
        IsOneOf(driver, {"topolvm.io", "kubevirt.io.hostpath-provisioner"}))
      continue;
    report.unchecked.push_back(
        {.message = fmt::format("cannot tell what the driver {} made for {}; look at that storage "
                                "yourself",
                                Quote(driver), FirstFew(users, 5))});
  }
}

void NoteCoverage(const Forecast& forecast, const Inventory& inventory, const Usage& usage,
                  Report& report) {
  if (!usage.kinds_unread.empty()) {
    report.notes.push_back(
        {.message = fmt::format("none of these kinds was read, so what they use is not covered: {}",
                                fmt::join(usage.kinds_unread, ", "))});
  }
  const auto missing = MissingListings(forecast.cloud, inventory, forecast.cluster);
  if (!missing.empty()) {
    report.notes.push_back(
        {.message = fmt::format("not listed, so not forecast: {}; --collect lists them all",
                                fmt::join(missing, ", "))});
  }
  NoteBlindDeletions(forecast, missing, usage, report);
  NoteUnknownStorage(forecast.graph, report);
  const auto is_ours = [](const ResourceFate& each) {
    return each.is_the_clusters || each.fate != Fate::kSurvives;
  };
  if (report.resources && !report.resources->empty() &&
      std::ranges::none_of(*report.resources, is_ours)) {
    report.errors.push_back(
        {.message =
             "nothing in the listings is this cluster's; are they of its region or project?"});
  }
}

}  // namespace

std::string CcoctlAdvice(std::string_view command) {
  return fmt::format(
      "destroy leaves ccoctl's identities, which have only the cluster's name. Unless "
      "another cluster has that name, delete them afterwards with `{}`",
      command);
}

Result<Leaks> FindLeaks(Listings listings, const Usage& usage, const Policy& policy,
                        bool is_id_confirmed) {
  if (!usage.has_read_any && usage.report.errors.empty()) {
    return Fail("the dump holds no Machine, Node, PersistentVolume or Service to compare with");
  }
  if (!is_id_confirmed && !usage.machine_ids.empty() &&
      !usage.machine_ids.contains(policy.cluster.id)) {
    return Fail(
        "the id from {} is {}, but the Machines are labelled {}. If the labels are what is wrong, "
        "show that by adding the cluster's Infrastructure to the files",
        policy.id_source, Quote(policy.cluster.id), Quote(*usage.machine_ids.begin()));
  }
  Leaks leaks{std::move(listings.report)};
  Report& report = leaks.report;
  report.errors.append_range(usage.report.errors);
  const Cloud& cloud = *listings.cloud;
  const Cluster cluster = WithMetadata(policy.cluster, listings, usage, report);
  const Inventory& inventory = listings.inventory;
  CompleteInventory(listings, cluster, report);

  const Forecast forecast(cloud, cluster, inventory.resources, usage.uses);
  JudgeForecast(forecast, usage, policy, report);
  leaks.repairs = PlanRepairs(forecast, report.judged);
  leaks.ccoctl = forecast.CcoctlCommands();
  for (const std::string& command : leaks.ccoctl)
    report.notes.push_back({.message = CcoctlAdvice(command)});
  NoteCoverage(forecast, inventory, usage, report);

  const auto bears_out_id = [](const auto& pair) {
    return std::get<0>(pair).dependency && std::get<1>(pair).is_matched;
  };
  if (!is_id_confirmed && usage.machine_ids.empty() &&
      std::ranges::none_of(std::views::zip(forecast.graph.nodes(), forecast.assessments),
                           bears_out_id)) {
    for (Repair& repair : leaks.repairs) repair.needs_decision = true;
    report.notes.push_back(
        {.message = "nothing here shows that these objects are of that cluster, so a script's "
                    "commands are commented out; add the cluster's Infrastructure to the files"});
  }
  return leaks;
}

}  // namespace clustermark
