#include "leaks/leaks.h"
#include <fmt/ranges.h>

namespace clustermark {
namespace {

// Enough to recognise what is missing, and few enough for a line.
constexpr std::size_t kMostNamed = 20;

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
  return cluster;
}

bool IsTheClusters(const Graph::Node& node, const Assessment& assessment) {
  return node.dependency || assessment.ownership.marked || !assessment.ownership.hint.empty() ||
         !assessment.ccoctl.empty();
}

// For each resource, whether something that stays and is not the cluster's uses it.
std::vector<bool> UsedByOthers(const Forecast& forecast) {
  std::vector<bool> used(forecast.assessments.size());
  for (const auto& [node, assessment, prediction] :
       std::views::zip(forecast.graph.nodes(), forecast.assessments, forecast.predictions)) {
    if (prediction.fate != Fate::kSurvives || IsTheClusters(node, assessment)) continue;
    for (const auto& [to, effects] : node.edges)
      used[to] = used[to] || (effects & kNeeds) == kNeeds;
  }
  return used;
}

bool SharesFateOfWhole(std::size_t index, const Forecast& forecast) {
  const std::optional<std::size_t> whole = forecast.graph.nodes()[index].whole;
  if (!whole) return false;
  const Fate fate = forecast.predictions[index].fate;
  const Fate of_whole = forecast.predictions[*whole].fate;
  if (fate == Fate::kDeleted) return of_whole != Fate::kSurvives;
  return fate == of_whole &&
         (fate == Fate::kBlocks || !forecast.assessments[index].ownership.marked);
}

void JudgeResources(const Forecast& forecast, const Usage& usage, const Policy& policy,
                    Report& report) {
  const auto& [cloud, cluster, graph, assessments, predictions] = forecast;
  const std::string mark_key = cloud.MarkKey(cluster);
  const std::vector<bool> has_other_users = UsedByOthers(forecast);
  std::vector<ResourceFate>& fates = report.resources.emplace();
  fates.reserve(assessments.size());
  report.judged.reserve(assessments.size());
  for (std::size_t i = 0; i < assessments.size(); ++i) {
    const CloudResource& resource = graph.resources()[i];
    const Graph::Node& node = graph.nodes()[i];
    const Fate fate = predictions[i].fate;
    const ResourceFate& listed =
        fates.emplace_back(resource.id, resource.kind, resource.name, fate,
                           ReasonFor(i, graph, assessments, predictions), resource.gibibytes,
                           IsTheClusters(node, assessments[i]));
    Judged& judged =
        report.judged.emplace_back(Judged{.kind = resource.kind, .name = resource.label});
    if (fate == Fate::kSurvives && !assessments[i].doubt.empty()) continue;
    const std::string remedy =
        fate == Fate::kBlocks ? RemedyFor(i, graph, assessments, predictions) : "";
    Verdict verdict =
        JudgeResource({.name = resource.label,
                       .fate = fate,
                       .reason = listed.reason,
                       .remedy = remedy,
                       .ownership = assessments[i].ownership,
                       .dependency = node.dependency,
                       .retained_by = node.retained_by,
                       .mark_key = mark_key,
                       .is_part = SharesFateOfWhole(i, forecast),
                       .has_other_users = has_other_users[i],
                       .needs_machine = usage.knows_instances && resource.is_instance},
                      policy);
    judged.exempted = std::move(verdict.exempted);
    for (Finding& finding : verdict.findings) {
      judged.file = resource.file;
      judged.entries.emplace_back(std::move(finding), resource.position);
    }
  }
}

void NoteWhatIsNotKnown(const Forecast& forecast, Leaks& leaks) {
  const auto& [cloud, cluster, graph, assessments, predictions] = forecast;
  Report& report = leaks.report;
  for (const auto& [group, names] : graph.unlisted()) {
    report.errors.push_back(
        {.message = fmt::format("in use but in no listing: {}. Add the output of {}, or delete the "
                                "objects whose resources are gone",
                                FirstFew(names, kMostNamed), CommandsOf(cloud, cluster, group))});
  }
  // The resources under each doubt, with whether they are the cluster's.
  std::map<std::pair<std::string_view, bool>, std::vector<std::string>> doubts;
  std::map<std::string_view, std::size_t> unseen;
  for (const auto& [resource, node, assessment, prediction] :
       std::views::zip(graph.resources(), graph.nodes(), assessments, predictions)) {
    if (prediction.fate == Fate::kDeleted && !assessment.unseen.empty())
      ++unseen[assessment.unseen];
    if (prediction.fate != Fate::kSurvives) continue;
    if (!assessment.doubt.empty())
      doubts[{assessment.doubt, IsTheClusters(node, assessment)}].push_back(resource.Describe());
    if (!assessment.ccoctl.empty()) leaks.ccoctl.insert(assessment.ccoctl);
  }
  for (const auto& [doubt, names] : doubts) {
    (doubt.second ? report.errors : report.unchecked)
        .push_back({.message = fmt::format("cannot tell the fate of {}: {}",
                                           FirstFew(names, kMostNamed), doubt.first)});
  }
  for (const auto& [what, count] : unseen) {
    report.notes.push_back(
        {.message = fmt::format("no listing shows {}, which would block destroy; this concerns {}",
                                what, Count(count, "resource"))});
  }
  for (const std::string& command : leaks.ccoctl) {
    report.notes.push_back(
        {.message = fmt::format(
             "destroy leaves ccoctl's identities; delete them afterwards with `{}`", command)});
  }
}

void NoteCoverage(const Forecast& forecast, const Inventory& inventory, const Usage& usage,
                  Report& report) {
  if (!usage.kinds_unread.empty()) {
    report.notes.push_back(
        {.message = fmt::format("none of these kinds was read, so what they use is not covered: {}",
                                fmt::join(usage.kinds_unread, ", "))});
  }
  std::vector<std::string_view> missing;
  for (const Listing& listing : forecast.cloud.Listings(forecast.cluster)) {
    if (!inventory.listings.contains(listing.name)) missing.push_back(listing.name);
  }
  if (!missing.empty()) {
    report.notes.push_back(
        {.message = fmt::format("not listed, so not forecast: {}; --collect lists them all",
                                fmt::join(missing, ", "))});
  }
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
  Inventory& inventory = listings.inventory;
  cloud.Complete(inventory, cluster);
  report.skipped += std::erase_if(inventory.resources,
                                  [](const CloudResource& resource) { return resource.is_gone; });

  const Graph graph(cloud, cluster, inventory.resources, usage.uses);
  const std::vector<Assessment> assessments = cloud.Assess(graph, cluster);
  const std::vector<Prediction> predictions =
      Predict(graph, assessments,
              {std::from_range, assessments | std::views::transform(&Assessment::is_matched)});
  const Forecast forecast{cloud, cluster, graph, assessments, predictions};
  JudgeResources(forecast, usage, policy, report);
  leaks.repairs = PlanRepairs(forecast, report.judged);
  NoteWhatIsNotKnown(forecast, leaks);
  NoteCoverage(forecast, inventory, usage, report);

  const auto bears_out_id = [](const auto& pair) {
    return std::get<0>(pair).dependency && std::get<1>(pair).is_matched;
  };
  if (!is_id_confirmed && usage.machine_ids.empty() &&
      std::ranges::none_of(std::views::zip(graph.nodes(), assessments), bears_out_id)) {
    for (Repair& repair : leaks.repairs) repair.needs_decision = true;
    report.notes.push_back(
        {.message = "nothing here shows that these objects are of that cluster, so a script's "
                    "commands are commented out; add the cluster's Infrastructure to the files"});
  }
  return leaks;
}

}  // namespace clustermark
