#include "leaks/fates.h"
#include <deque>

namespace clustermark {
namespace {

void SpreadDeletion(const Graph& graph, const std::vector<bool>& matched,
                    std::vector<Prediction>& predictions) {
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < matched.size(); ++i) {
    if (!matched[i]) continue;
    predictions[i].fate = Fate::kDeleted;
    pending.push_back(i);
  }
  while (!pending.empty()) {
    const std::size_t from = pending.back();
    pending.pop_back();
    for (const auto& [to, effects] : graph.nodes()[from].edges) {
      if ((effects & (kContains | kHasPart)) == 0) continue;
      if (!predictions[to].container || (effects & kHasPart) != 0) predictions[to].container = from;
      if (std::exchange(predictions[to].fate, Fate::kDeleted) != Fate::kDeleted)
        pending.push_back(to);
    }
  }
}

void SpreadBlocks(const Graph& graph, std::span<const Assessment> assessments,
                  std::vector<Prediction>& predictions) {
  // All that stays, whether destroy leaves it or fails on it.
  std::deque<std::size_t> staying;
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    Prediction& prediction = predictions[i];
    const auto& obstacle = assessments[i].obstacle;
    if (prediction.fate == Fate::kDeleted && obstacle &&
        !(obstacle->is_unknown_kind && prediction.container)) {
      prediction.fate = Fate::kBlocks;
      prediction.first_blocked = i;
    }
    // A whole comes before its parts, so that it is the one that is blamed.
    if (prediction.fate != Fate::kDeleted && !graph.nodes()[i].whole) staying.push_back(i);
  }
  for (std::size_t i = 0; i < predictions.size(); ++i) {
    if (predictions[i].fate != Fate::kDeleted && graph.nodes()[i].whole) staying.push_back(i);
  }
  for (; !staying.empty(); staying.pop_front()) {
    const std::size_t holder = staying.front();
    for (const auto& [to, effects] : graph.nodes()[holder].edges) {
      Prediction& held = predictions[to];
      if ((effects & kHolds) == 0 || held.fate != Fate::kDeleted) continue;
      held.fate = Fate::kBlocks;
      held.holder = holder;
      held.first_blocked =
          predictions[holder].fate == Fate::kBlocks ? predictions[holder].first_blocked : to;
      staying.push_back(to);
    }
  }
}

}  // namespace

std::vector<Prediction> Predict(const Graph& graph, std::span<const Assessment> assessments,
                                const std::vector<bool>& matched) {
  std::vector<Prediction> predictions(assessments.size());
  SpreadDeletion(graph, matched, predictions);
  SpreadBlocks(graph, assessments, predictions);
  return predictions;
}

std::string ReasonFor(std::size_t index, const Graph& graph,
                      std::span<const Assessment> assessments,
                      std::span<const Prediction> predictions) {
  const Assessment& assessment = assessments[index];
  const Prediction& prediction = predictions[index];
  const auto describe = [&](std::size_t other) { return graph.resources()[other].Describe(); };
  if (prediction.holder) {
    return fmt::format(
        "it is in use by {}, which {}", describe(*prediction.holder),
        predictions[*prediction.holder].fate == Fate::kBlocks ? "cannot be deleted" : "survives");
  }
  if (prediction.fate == Fate::kBlocks && assessment.obstacle) return assessment.obstacle->cause;
  const std::optional<std::size_t> whole = graph.nodes()[index].whole;
  if (prediction.fate == Fate::kSurvives) {
    return whole && !assessment.ownership.marked ? fmt::format("it stays with {}", describe(*whole))
                                                 : assessment.reason;
  }
  std::string reason = assessment.reason;
  if (prediction.container && (!assessment.is_matched || assessment.obstacle)) {
    reason = fmt::format("it {} {}, which destroy deletes",
                         prediction.container == whole ? "goes with" : "is in",
                         describe(*prediction.container));
  }
  return assessment.unseen.empty()
             ? reason
             : fmt::format("{}; no listing shows {}", reason, assessment.unseen);
}

std::string HowToRelease(const CloudResource& holder, const CloudResource& held) {
  if (held.kind == "Folder")
    return fmt::format("move {} out of {}", holder.Describe(), held.Describe());
  if (holder.kind == "Snapshot") return fmt::format("delete {}", holder.Describe());
  if (holder.kind == "FileSystem")
    return fmt::format("delete the mount targets of {}", holder.Describe());
  return fmt::format("make {} stop using {}", holder.Describe(), held.Describe());
}

std::string RemedyFor(std::size_t index, const Graph& graph,
                      std::span<const Assessment> assessments,
                      std::span<const Prediction> predictions) {
  const std::size_t first = predictions[index].first_blocked;
  const std::string blocked = graph.resources()[first].Describe();
  if (const auto holder = predictions[first].holder) {
    return fmt::format("Before destroy, {}.",
                       HowToRelease(graph.resources()[*holder], graph.resources()[first]));
  }
  const std::string remedy = assessments[first].obstacle.value_or(Obstacle()).remedy;
  return first == index ? remedy : fmt::format("First clear {}. {}", blocked, remedy);
}

}  // namespace clustermark
