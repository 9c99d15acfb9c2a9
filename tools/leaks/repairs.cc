#include "leaks/repairs.h"
#include <fmt/ranges.h>
#include <cctype>
#include "model/names.h"
#include "report/formats.h"

namespace clustermark {
namespace {

// Quoting keeps a word from the shell, but not from the tool's own parsing of flags and files.
bool IsInert(std::string_view word) {
  return !word.starts_with('-') && !word.contains("file://") && !word.contains("fileb://") &&
         Printable(word) == word;
}

// The tools split a tag's text at commas, brackets and equals signs.
bool IsPlainKey(std::string_view key) {
  return !key.starts_with('-') && !key.contains("://") &&
         std::ranges::all_of(key, [](unsigned char c) {
           return std::isalnum(c) || std::string_view("-_./:").contains(static_cast<char>(c));
         });
}

class Planner {
 public:
  Planner(const Forecast& forecast, std::span<const Judged> judged)
      : forecast_(forecast),
        graph_(forecast.graph),
        holds_doomed_(judged.size()),
        holder_after_(judged.size()) {
    for (std::size_t i = 0; i < judged.size(); ++i) {
      // What is saved keeps its parts, and with them all that they hold.
      const std::size_t whole = graph_.nodes()[i].whole.value_or(i);
      for (const auto& [to, effects] : graph_.nodes()[i].edges) {
        const std::optional<std::size_t> of_held = graph_.nodes()[to].whole;
        if ((effects & kHolds) != 0 && to != whole && of_held != i && of_held != whole &&
            forecast.predictions[to].fate != Fate::kSurvives)
          holds_doomed_[i] = holds_doomed_[whole] = to;
      }
    }
    std::vector<bool> matched(
        std::from_range, forecast.assessments | std::views::transform(&Assessment::is_matched));
    for (std::size_t i = 0; i < judged.size(); ++i) {
      for (const Entry& entry : judged[i].entries) {
        const auto& change = entry.finding.mark_change;
        if (!change || change->needs_decision || Command(i, {change->key, change->value}).empty())
          continue;
        if (change->value == kOwned && CanBeMarked(i) && forecast.assessments[i].mark_risk.empty())
          matched[i] = true;
        if (change->value == "shared" && CanBeSaved(i) && !holds_doomed_[i]) matched[i] = false;
      }
    }
    after_ = Predict(graph_, forecast.assessments, matched);
    for (std::size_t i = 0; i < judged.size(); ++i) {
      for (const auto& [to, effects] : graph_.nodes()[i].edges) {
        if ((effects & kHolds) != 0 && after_[i].fate != Fate::kDeleted && !holder_after_[to])
          holder_after_[to] = graph_.nodes()[i].whole.value_or(i);
      }
    }
  }

  Repair Plan(std::size_t index, Finding& finding) const {
    const Fate fate = forecast_.predictions[index].fate;
    if (!finding.mark_change) return fate == Fate::kBlocks ? Unblock(index, finding) : Repair();
    const MarkChange& change = *finding.mark_change;
    Repair repair{.needs_decision = change.needs_decision};
    if (change.value == kOwned && !MayMark(index, finding)) return {};
    if (change.value == "shared" && fate != Fate::kSurvives && !Save(index, finding, repair))
      return {};
    const std::string command = Command(index, {change.key, change.value});
    if (command.empty()) {
      if (!change.value.empty()) finding.remedy = ByHand(index);
      return {};
    }
    repair.commands.push_back(command);
    const std::string_view risk = forecast_.assessments[index].mark_risk;
    if (!risk.empty() && !change.value.empty() && fate == Fate::kSurvives) {
      finding.remedy.append(" ").append(risk);
      repair.needs_decision = true;
    }
    return repair;
  }

 private:
  bool CanBeMarked(std::size_t index) const {
    return forecast_.assessments[index].can_be_marked && !forecast_.assessments[index].obstacle &&
           graph_.nodes()[index].unlisted_holder.empty();
  }

  bool CanBeSaved(std::size_t index) const {
    return !forecast_.assessments[index].marks.empty() && !forecast_.predictions[index].container;
  }

  std::string Describe(std::size_t index) const { return graph_.resources()[index].Describe(); }

  // Empty if the cloud has none, or if the tool could take a name for a flag or a file.
  std::string Command(std::size_t index, const Tag& tag) const {
    const CloudResource& resource = graph_.resources()[index];
    if (!IsPlainKey(tag.key) || !IsInert(resource.label) || !IsInert(resource.id) ||
        !IsInert(resource.project) || !IsInert(resource.place))
      return "";
    const std::vector<std::string> words =
        forecast_.cloud.TagCommand(resource, forecast_.cluster, tag);
    return fmt::to_string(fmt::join(words | std::views::transform(ShellWord), " "));
  }

  // The remedy for a leak that no mark cures.
  std::string ByHand(std::size_t index) const {
    const Graph::Node& node = graph_.nodes()[index];
    if (node.dependency && node.dependency->origin == Origin::kCreated &&
        node.retained_by.empty()) {
      return fmt::format(
          "Delete {} before destroy, and wait until its controller has removed this.",
          node.dependency->user);
    }
    return "Delete it yourself after destroy, or exempt it if it is to stay.";
  }

  // Otherwise the finding gets the remedy that works.
  bool MayMark(std::size_t index, Finding& finding) const {
    const Assessment& assessment = forecast_.assessments[index];
    const std::optional<std::size_t> holder = holder_after_[index];
    if (CanBeMarked(index) && !holder) return true;
    finding.remedy = ByHand(index);
    if (assessment.obstacle) {
      finding.remedy += fmt::format(" A mark would block destroy: {}.", assessment.obstacle->cause);
    } else if (assessment.can_be_marked && holder) {
      finding.remedy +=
          fmt::format(" A mark would block destroy while {} uses it.", Describe(*holder));
    } else if (const auto unlisted = graph_.nodes()[index].unlisted_holder;
               assessment.can_be_marked && !unlisted.empty()) {
      finding.remedy = fmt::format(
          "List {}, which uses it: a mark would block destroy if that survives.", unlisted);
    }
    return false;
  }

  // Adds the commands that take its owned marks off. False if that would not save it.
  bool Save(std::size_t index, Finding& finding, Repair& repair) const {
    if (const auto container = forecast_.predictions[index].container) {
      finding.remedy = fmt::format(
          "No mark saves it. Before destroy, copy it or take it out of {}; if it may go, exempt "
          "it.",
          Describe(*container));
      return false;
    }
    if (!CanBeSaved(index)) {
      const std::string_view rescue = forecast_.assessments[index].rescue;
      finding.remedy = fmt::format("No mark saves it. Before destroy, {}; if it may go, exempt it.",
                                   rescue.empty() ? "copy it to another name" : rescue);
      return false;
    }
    for (const std::string_view key : forecast_.assessments[index].marks) {
      // Setting that one to shared replaces it.
      if (key != forecast_.cloud.MarkKey(forecast_.cluster))
        repair.commands.push_back(Command(index, {key, ""}));
    }
    if (const auto held = holds_doomed_[index]) {
      finding.remedy +=
          fmt::format(" First {}, or it would block destroy.",
                      HowToRelease(graph_.resources()[index], graph_.resources()[*held]));
      repair.needs_decision = true;
    }
    return true;
  }

  Repair Unblock(std::size_t index, Finding& finding) const {
    const Prediction& prediction = forecast_.predictions[index];
    const auto holder = forecast_.predictions[prediction.first_blocked].holder;
    if (holder && after_[index].fate == Fate::kDeleted) {
      finding.remedy =
          fmt::format("Mark {} as its own finding says, so that destroy deletes that first.",
                      Describe(*holder));
    }
    if (after_[index].fate == Fate::kSurvives && !graph_.nodes()[index].retained_by.empty())
      finding.remedy = "Save it as its other finding says, so that destroy leaves it alone.";
    const Assessment& assessment = forecast_.assessments[index];
    Repair repair{.needs_decision = true};
    if (!assessment.obstacle || !assessment.obstacle->is_unknown_kind) return repair;
    if (graph_.nodes()[index].dependency) finding.remedy = ByHand(index);
    for (const std::string_view key : assessment.marks)
      repair.commands.push_back(Command(index, {key, ""}));
    return repair;
  }

  const Forecast& forecast_;
  const Graph& graph_;
  // For each resource: one that it holds, and that destroy tries to delete.
  std::vector<std::optional<std::size_t>> holds_doomed_;
  // The fates once the script's live commands have run, and what still holds each resource then.
  std::vector<Prediction> after_;
  std::vector<std::optional<std::size_t>> holder_after_;
};

}  // namespace

std::vector<Repair> PlanRepairs(const Forecast& forecast, std::span<Judged> judged) {
  const Planner planner(forecast, judged);
  std::vector<Repair> repairs;
  for (std::size_t i = 0; i < judged.size(); ++i) {
    for (Entry& entry : judged[i].entries) {
      Repair& repair = repairs.emplace_back(planner.Plan(i, entry.finding));
      std::erase(repair.commands, "");
      repair.comment =
          fmt::format("[{}] {} {}", entry.finding.rule, judged[i].Describe(), entry.Message());
    }
  }
  return repairs;
}

Printout AsScript(std::span<const Repair> repairs, const Report& report) {
  Printout script;
  script.Line("#!/bin/sh")
      .Line("# Review this before you run it: destroy deletes whatever is marked owned.")
      .Line("set -eu");
  for (const auto& [comment, commands, needs_decision] : repairs) {
    script.Line("").Line("# {}", comment);
    for (const std::string& command : commands)
      script.Line("{}{}", needs_decision ? "# " : "", command);
  }
  script.Line("");
  const std::string notes = (DiagnosticsAsText(report) += ClustersAsText(report)).text();
  for (const std::string_view note : Split(Trim(notes), '\n')) script.Line("# {}", note);
  return script;
}

}  // namespace clustermark
