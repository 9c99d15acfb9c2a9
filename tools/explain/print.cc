#include "explain/print.h"
#include <fmt/ranges.h>
#include "base/text.h"
#include "explain/steps.h"

namespace clustermark {
namespace {

// Of objects that wait alike, of causes in a tree, and of one step's commands. JSON has them all.
constexpr std::size_t kMostShown = 10;

struct Node {
  std::string text;
  std::vector<Node> children;
};

void Draw(const Node& node, const std::string& indent, Printout& text) {
  text.Line("{}", node.text);
  for (const Node& child : node.children) {
    const bool is_last = &child == &node.children.back();
    text.Add(indent).Add(is_last ? "└─ " : "├─ ");
    Draw(child, indent + (is_last ? "   " : "│  "), text);
  }
}

Node NodeOf(const PendingFinalizer& finalizer) {
  Node node{"finalizer " + finalizer.name, {{"cleared by: " + finalizer.controller->description}}};
  for (const std::string& wait : WaitsOf(finalizer))
    node.children.push_back({"waits for: " + wait});
  node.children.push_back({fmt::format("if forced, leaks: {}", WhatLeaks(finalizer.name))});
  return node;
}

class TextWriter {
 public:
  explicit TextWriter(const ExplainReport& report) : report_(report) {
    for (const std::size_t cause : order_) numbers_.emplace(cause, numbers_.size() + 1);
  }

  Printout Write() {
    const HeldObjects held(explanation_);
    for (const std::size_t index : order_) {
      const ExplainedCause& cause = explanation_.causes()[index];
      text_.Line("{}: {}", Label(index), cause.cause.text)
          .Line("  It holds {}.", Summary(held.Of(cause)));
      AddSteps(cause, false);
      text_.Line("");
    }
    if (!report_.is_for_all) Draw(TreeOf(report_.targets.front()), "", text_);
    AddLastResorts();
    AddConclusion();
    return std::move(text_);
  }

 private:
  std::string Label(std::size_t cause) const {
    return order_.size() == 1 ? "Root cause" : fmt::format("Root cause {}", numbers_.at(cause));
  }

  std::string Summary(const std::vector<std::size_t>& held) const {
    std::map<std::string_view, std::size_t> kinds;
    std::vector<std::string> names;
    for (const std::size_t index : held) {
      const ObjectMeta& object = explanation_.objects()[index].meta();
      ++kinds[object.resource.plural];
      if (names.size() < 4) names.push_back(object.Describe());
    }
    if (held.size() == names.size()) return FirstFew(names, names.size());
    std::vector<std::string> counts;
    counts.reserve(kinds.size());
    for (const auto& [kind, count] : kinds) counts.push_back(fmt::format("{}: {}", kind, count));
    return fmt::format("{} ({}), such as {}", Count(held.size(), "object"), FirstFew(counts, 4),
                       FirstFew(std::span(names).first(2), 2));
  }

  void AddSteps(const ExplainedCause& cause, bool forces) {
    std::vector<RepairStep> steps = StepsOf(cause, explanation_, report_.cluster_arguments);
    std::erase_if(steps, [&](const RepairStep& step) { return step.is_force != forces; });
    const auto same_text = [](const RepairStep& a, const RepairStep& b) {
      return a.text == b.text;
    };
    for (const auto same : steps | std::views::chunk_by(same_text)) {
      text_.Line("  {}", same.front().text);
      for (const RepairStep& step : same | std::views::take(kMostShown)) {
        if (!step.command.empty()) text_.Line("    {}", step.command);
      }
      if (same.size() > kMostShown)
        text_.Line("    and {} more, which -o json lists", same.size() - kMostShown);
    }
  }

  Node TreeOf(std::size_t index) {
    const StuckObject& object = explanation_.objects()[index];
    const ObjectMeta& meta = object.meta();
    if (!drawn_.insert(index).second) return {meta.Describe() + ", as shown above"};
    Node node{meta.Describe() + " is not being deleted"};
    if (meta.deleted_at) {
      node.text =
          fmt::format("{}, terminating for {}", meta.Describe(),
                      FormatAge(std::max(report_.now - *meta.deleted_at, Time::duration())));
    }
    for (const std::size_t cause : object.causes | std::views::take(kMostShown))
      node.children.push_back(
          {"held by " + Lowercase(order_.size() == 1 ? "the root cause" : Label(cause))});
    for (const Statement& statement : object.statements)
      node.children.push_back({"says " + statement.text});
    node.children.append_range(object.finalizers | std::views::transform(NodeOf));
    std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> alike;
    for (const std::size_t other : object.waits_on) {
      const ObjectMeta& waited = explanation_.objects()[other].meta();
      if (++alike[{waited.resource.FullName(), waited.finalizers}] <= kMostShown)
        node.children.push_back(TreeOf(other));
    }
    for (const auto& [kind, count] : alike) {
      if (count > kMostShown)
        node.children.push_back(
            {fmt::format("and {} more of {} that are alike", count - kMostShown, kind.first)});
    }
    for (const std::string& note : object.notes) node.children.push_back({note});
    return node;
  }

  void AddLastResorts() {
    bool is_first = true;
    for (const std::size_t index : order_) {
      const ExplainedCause& cause = explanation_.causes()[index];
      if (cause.releases.empty() && std::ranges::none_of(cause.cause.steps, &RepairStep::is_force))
        continue;
      if (std::exchange(is_first, false) && !report_.is_for_all) text_.Line("");
      text_.Line("Last resort{}:", order_.size() == 1 ? "" : " for " + Lowercase(Label(index)));
      AddSteps(cause, true);
    }
  }

  void AddConclusion() {
    const ClusterView& view = explanation_.view();
    if (!view.api() && !view.unread.empty())
      text_.Line("The dump lacks {}.", fmt::join(view.unread | std::views::keys, ", "));
    for (const auto& [what, cause] : view.unread) {
      if (view.api()) text_.Line("Could not list {}: {}", what, cause);
    }
    if (report_.is_for_all && report_.IsStuck())
      text_.Line("{} stuck, for {}.", Count(explanation_.objects().size(), "object"),
                 Count(order_.size(), "root cause"));
    if (explanation_.too_recent() > 0)
      text_.Line("Left out: {} more recent than --stuck-after. Give it 0 to see them all.",
                 Count(explanation_.too_recent(), "deletion"));
    if (report_.IsStuck()) text_.Line("After each repair, run this again: it may then show more.");
    if (!view.api() && !report_.IsStuck()) {
      text_.Line("Nothing in the dump is stuck.");
    } else if (!view.unread.empty()) {
      text_.Line("This was a partial look, so more may be in the way.");
    } else if (!report_.IsStuck()) {
      text_.Line("Nothing is stuck.");
    }
  }

  const ExplainReport& report_;
  const Explanation& explanation_ = report_.explanation;
  std::vector<std::size_t> order_ = explanation_.CausesOf(report_.targets);
  std::map<std::size_t, std::size_t> numbers_;
  std::set<std::size_t> drawn_;
  Printout text_;
};

}  // namespace

std::vector<std::string> WaitsOf(const PendingFinalizer& finalizer) {
  const KnownFinalizer* const known = finalizer.controller->known;
  return finalizer.waits_for.empty() && known ? std::vector{std::string(known->waits_for)}
                                              : finalizer.waits_for;
}

Printout ExplanationAsText(const ExplainReport& report) { return TextWriter(report).Write(); }

}  // namespace clustermark
