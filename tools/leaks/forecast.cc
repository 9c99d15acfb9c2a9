#include "leaks/forecast.h"
#include "base/text.h"

namespace clustermark {
namespace {

// Enough to recognise what is missing, and few enough for a line.
constexpr std::size_t kMostNamed = 20;

bool IsTheClusters(const Graph::Node& node, const Assessment& assessment) {
  return node.dependency || assessment.ownership.marked || !assessment.ownership.hint.empty() ||
         !assessment.ccoctl.empty() || !assessment.loss.empty();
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
    const ResourceFate& listed = fates.emplace_back(forecast.FateOf(i));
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
                       .owned_mark = assessments[i].owned_mark,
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

void NoteWhatIsNotKnown(const Forecast& forecast, Report& report) {
  const auto& [cloud, cluster, graph, assessments, predictions] = forecast;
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
    if (!assessment.loss.empty()) {
      report.unchecked.push_back(
          {.message =
               fmt::format("{} survives, but destroy deletes {}; see that all are the cluster's",
                           resource.Describe(), assessment.loss)});
    }
    if (prediction.fate == Fate::kSurvives && !assessment.doubt.empty())
      doubts[{assessment.doubt, IsTheClusters(node, assessment)}].push_back(resource.Describe());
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
  report.notes.push_back({.message = fmt::format("not forecast on {}: {}", cloud.platform(),
                                                 cloud.traits().unlisted)});
}

}  // namespace

Forecast::Forecast(const Cloud& on_cloud, const Cluster& of_cluster,
                   std::span<const CloudResource> resources, std::span<const Use> uses)
    : cloud(on_cloud),
      cluster(of_cluster),
      graph(cloud, cluster, resources, uses),
      assessments(cloud.Assess(graph, cluster)),
      predictions(Predict(
          graph, assessments,
          {std::from_range, assessments | std::views::transform(&Assessment::is_matched)})) {}

ResourceFate Forecast::FateOf(std::size_t index) const {
  const CloudResource& resource = graph.resources()[index];
  return {resource.id,
          resource.kind,
          resource.name,
          predictions[index].fate,
          ReasonFor(index, graph, assessments, predictions),
          resource.gibibytes,
          IsTheClusters(graph.nodes()[index], assessments[index])};
}

std::set<std::string> Forecast::CcoctlCommands() const {
  std::set<std::string> commands;
  for (const auto& [assessment, prediction] : std::views::zip(assessments, predictions)) {
    if (prediction.fate == Fate::kSurvives && !assessment.ccoctl.empty())
      commands.insert(assessment.ccoctl);
  }
  return commands;
}

void JudgeForecast(const Forecast& forecast, const Usage& usage, const Policy& policy,
                   Report& report) {
  JudgeResources(forecast, usage, policy, report);
  NoteWhatIsNotKnown(forecast, report);
}

}  // namespace clustermark
